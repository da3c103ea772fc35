#include "common/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace coarea {

std::int64_t batch_end(std::int64_t index) {
    // Sizes double up to 64, so that the first batches are quick, and then grow slowly to 256.
    const auto octave =
        static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(index)));
    const std::int64_t size =
        std::clamp<std::int64_t>(octave, 1, std::clamp<std::int64_t>(octave / 8, 64, 256));
    return (index / size + 1) * size;
}

std::int64_t roundest_total(double affordable, int replicas) {
    for (std::int64_t step = std::int64_t{replicas} << 32; step >= replicas; step /= 2) {
        const std::int64_t total = std::llround(affordable / static_cast<double>(step)) * step;
        if (std::abs(static_cast<double>(total) - affordable) <= 0.04 * affordable) return total;
    }
    return std::llround(affordable);
}

}  // namespace coarea
