// Random and quasi-random numbers for the paths of a wave.
#pragma once

#include <coarea/kit/sobol.hpp>
#include <coarea/kit/wide/table.hpp>

namespace coarea {

struct Bits {
    hn::Vec<BitsTag> raw;

    Bits(hn::Vec<BitsTag> vector) : raw(vector) {}
    Bits(std::uint32_t value) : raw(hn::Set(BitsTag(), value)) {}
    static Bits of_whole(Lanes value) { return hn::BitCast(BitsTag(), to_whole(value)); }

    friend Bits operator^(Bits a, Bits b) { return hn::Xor(a.raw, b.raw); }
    friend Bits operator&(Bits a, Bits b) { return hn::And(a.raw, b.raw); }
    friend Bits operator|(Bits a, Bits b) { return hn::Or(a.raw, b.raw); }
    friend Bits operator+(Bits a, Bits b) { return hn::Add(a.raw, b.raw); }
    friend Bits operator*(Bits a, Bits b) { return hn::Mul(a.raw, b.raw); }
    friend Bits operator>>(Bits a, int by) { return hn::ShiftRightSame(a.raw, by); }
    friend Bits operator<<(Bits a, int by) { return hn::ShiftLeftSame(a.raw, by); }

    Lanes unit() const {  // from the top 23 bits, strictly between 0 and 1
        return Lanes(hn::BitCast(FloatTag(), (*this >> 9 | 0x3f800000U).raw)) - (1 - 0x1p-24F);
    }
};

// Independent bits for each key and seed: MurmurHash3's finaliser, keyed at two points.
inline Bits hash(Bits key, std::uint64_t seed) {
    COAREA_PART("wide sampler");
    Bits h = key + static_cast<std::uint32_t>(seed);
    h = ((h ^ h >> 16) * 0x85ebca6bU) ^ static_cast<std::uint32_t>(seed >> 32);
    h = (h ^ h >> 13) * 0xc2b2ae35U;
    return h ^ h >> 16;
}

class BitsTable {
public:
    void push(std::uint32_t value) { table_.push({std::bit_cast<float>(value)}); }
    Bits operator[](Bits index) const {
        return hn::BitCast(BitsTag(), table_.at(hn::BitCast(Whole(), index.raw))[0].raw);
    }

private:
    Rows<1> table_;
};

// The seeds of scalar samplers, for lanes that need an open-ended run of numbers.
struct LaneSeeds {
    std::uint64_t stream;
    Lanes major, minor;  // whole numbers that tell the paths of a stream apart

    RandomSampler sampler(int i, std::uint64_t label) const {
        const auto path = static_cast<std::uint64_t>(whole(major, i)) << 32 | whole(minor, i);
        return RandomSampler(derive(stream + label, path));
    }
};

}  // namespace coarea
