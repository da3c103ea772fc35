#include <coarea/kit/sobol.hpp>
#include <coarea/part.hpp>

#include <boost/random/sobol.hpp>

namespace coarea {
namespace {

std::uint32_t reversed(std::uint32_t x) {
    x = __builtin_bswap32(x);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
}

}  // namespace

// For each dimension and each byte of the index, that byte's share of the point, bits reversed.
struct SobolSampler::Tables {
    std::array<std::array<std::array<std::uint32_t, 256>, 4>, stratified_dimensions> share{};

    Tables() {
        // Boost counts in Gray code from 1, so its point 2^(k+1) - 2 is direction number k alone.
        boost::random::sobol engine(stratified_dimensions);
        for (int bit = 0; bit < 32; ++bit) {
            engine.seed((std::uint64_t{2} << bit) - 2);
            for (auto& dimension : share) {
                const std::uint32_t direction = reversed(engine() >> 32);
                for (int byte = 0; byte < 256; ++byte) {
                    if ((byte >> bit % 8 & 1) != 0) dimension[bit / 8][byte] ^= direction;
                }
            }
        }
    }
};

SobolSampler::SobolSampler(std::uint64_t stream) : stream_(stream) {
    COAREA_PART("sampler");
    static const Tables tables;
    tables_ = &tables;
    for (int d = 0; d < stratified_dimensions; ++d) seeds_[d] = derive(stream, d);
}

std::uint32_t SobolSampler::next_bits() {
    const int d = dimension_++;
    if (d >= stratified_dimensions) return derive(stream_ + d * 0x9e3779b97f4a7c15, index_) >> 32;
    std::uint32_t x = 0;
    for (int byte = 0; byte < 4; ++byte) x ^= tables_->share[d][byte][index_ >> 8 * byte & 255];
    // After 2^32 samples the sequence starts again, scrambled anew.
    const std::uint64_t seed = index_ >> 32 == 0 ? seeds_[d] : derive(seeds_[d], index_ >> 32);
    // Each step lets a bit depend only on lower ones, which are the earlier digits: this is
    // Laine and Karras's scrambling, with Vegdahl's constants.
    x ^= x * 0x3d20adea;
    x += static_cast<std::uint32_t>(seed);
    x *= static_cast<std::uint32_t>(seed >> 32) | 1;
    x ^= x * 0x05526c56;
    x ^= x * 0x53a22864;
    return reversed(x);
}

}  // namespace coarea
