#include <coarea/kit/sobol.hpp>
#include <coarea/part.hpp>

#include <boost/random/sobol.hpp>

namespace coarea {

// For each dimension and each byte of the index, that byte's share of the point, bits reversed.
struct SobolSampler::Tables {
    std::array<std::array<std::array<std::uint32_t, 256>, 4>, stratified_dimensions> share{};

    Tables() {
        // Boost counts in Gray code from 1, so its point 2^(k+1) - 2 is direction number k alone.
        boost::random::sobol engine(stratified_dimensions);
        for (int bit = 0; bit < 32; ++bit) {
            engine.seed((std::uint64_t{2} << bit) - 2);
            for (auto& dimension : share) {
                const std::uint32_t direction = reversed<std::uint32_t>(engine() >> 32);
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
    return scrambled(unscrambled(d, index_), seed(d, index_));
}

std::uint32_t SobolSampler::unscrambled(int dimension, std::uint64_t index) const {
    std::uint32_t x = 0;
    for (int byte = 0; byte < 4; ++byte)
        x ^= tables_->share[dimension][byte][index >> 8 * byte & 255];
    return x;
}

}  // namespace coarea
