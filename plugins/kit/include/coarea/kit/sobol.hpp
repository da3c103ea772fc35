// The Sobol' sequence, with hashed Owen scrambling. Each stream is an independent scrambling.
#pragma once

#include <coarea/random.hpp>

#include <array>

namespace coarea {

inline double to_unit(std::uint64_t bits) {
    return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
}

class SobolSampler final : public Sampler {
public:
    static constexpr int stratified_dimensions = 16;  // later ones are plain random numbers

    explicit SobolSampler(std::uint64_t stream);

    // Moves to the first coordinate of a sample.
    void start(std::uint64_t index) {
        index_ = index;
        dimension_ = 0;
    }
    std::uint32_t next_bits();
    double next() override { return (next_bits() + 0.5) * 0x1p-32; }
    // An unstratified number that uses up no coordinate. It is the same for one label and sample.
    double aside(std::uint64_t label) const {
        return to_unit(derive(derive(~stream_, index_), label));
    }

private:
    struct Tables;
    const Tables* tables_;
    std::uint64_t stream_;
    std::array<std::uint64_t, stratified_dimensions> seeds_{};
    std::uint64_t index_ = 0;
    int dimension_ = 0;
};

// Plain random numbers, for choices that gain nothing from stratification.
class RandomSampler final : public Sampler {
public:
    explicit RandomSampler(std::uint64_t stream) : stream_(stream) {}
    double next() override { return to_unit(derive(stream_, drawn_++)); }

private:
    std::uint64_t stream_, drawn_ = 0;
};

}  // namespace coarea
