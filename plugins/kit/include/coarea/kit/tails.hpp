// How heavy the upper tail of some non-negative values is.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace coarea {

// The value below which this fraction of them lie. It reorders `values`; NaN if there are none.
inline double quantile(std::vector<float>& values, double fraction) {
    if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
    const auto place =
        values.begin() + std::llround(fraction * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

// Hill's estimate of the tail index, from the `count` largest values. The variance is finite only
// above 2, and the mean above 1. NaN if fewer than 10 are positive.
inline double hill_index(std::vector<float> values, std::size_t count = 256) {
    std::erase_if(values, [](float value) { return !(value > 0); });
    count = std::min(count, values.size());
    if (count < 10) return std::numeric_limits<double>::quiet_NaN();
    const auto least = values.begin() + static_cast<std::ptrdiff_t>(count) - 1;
    std::nth_element(values.begin(), least, values.end(), std::greater());
    double excess = 0;
    for (auto value = values.begin(); value != least; ++value) excess += std::log(*value / *least);
    return static_cast<double>(count - 1) / excess;
}

struct Concentration {
    double top_share;        // of the total, held by the largest 1% of the positive values
    double max_over_median;  // of the positive values
};

inline Concentration concentration(std::vector<float> values) {
    std::erase_if(values, [](float value) { return !(value > 0); });
    const double median = quantile(values, 0.5);
    if (values.empty()) return {median, median};
    const auto top = values.begin() + static_cast<std::ptrdiff_t>((values.size() + 99) / 100);
    std::nth_element(values.begin(), top - 1, values.end(), std::greater());
    return {std::accumulate(values.begin(), top, 0.0) /
                std::accumulate(values.begin(), values.end(), 0.0),
            *std::max_element(values.begin(), top) / median};
}

}  // namespace coarea
