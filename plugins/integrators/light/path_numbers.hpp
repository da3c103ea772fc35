// The numbers of one wave of light paths: consecutive points of a scrambled Sobol' sequence.
#pragma once

#include <coarea/kit/wide/numbers.hpp>

namespace coarea::light {

class PathNumbers {
public:
    static constexpr int slots = 2048;  // a wave starts at a multiple of this

    explicit PathNumbers(std::uint64_t stream) : stream_(stream), sobol_(stream) {
        for (int d = 0; d < std::ssize(digits_); ++d) {
            for (std::uint64_t value = 0; value < 16; ++value) {
                for (int place = 0; place < 3; ++place)
                    digits_[d][place].push(sobol_.unscrambled(d, value << 4 * place));
            }
        }
    }

    struct Coordinate {
        Lanes operator()(Bits slot) const {
            if (!digits) return hash(slot, seed).unit();
            // The sequence is linear in the bits of its index.
            const auto& [low, middle, high] = *digits;
            return SobolSampler::scrambled(
                       low[slot & 15] ^ middle[slot >> 4 & 15] ^ high[slot >> 8] ^ base, seed)
                .unit();
        }
        const std::array<BitsTable, 3>* digits;  // null for plain random numbers
        std::uint64_t seed;
        std::uint32_t base;
    };
    Coordinate stratified(std::uint64_t wave, std::int64_t dimension) const {
        if (dimension >= std::ssize(digits_)) return plain(wave, dimension);
        const auto d = static_cast<int>(dimension);
        return {&digits_[d], sobol_.seed(d, wave * slots), sobol_.unscrambled(d, wave * slots)};
    }
    Coordinate plain(std::uint64_t wave, std::int64_t label) const {
        return {nullptr, derive(derive(~stream_, wave), label)};
    }

private:
    std::uint64_t stream_;
    SobolSampler sobol_;
    std::array<std::array<BitsTable, 3>, 12> digits_;
};

}  // namespace coarea::light
