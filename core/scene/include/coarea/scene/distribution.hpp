#pragma once

#include <coarea/part.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace coarea {

// Picks an item by weight, and hands back what is left of the number, so that one stratified
// coordinate can choose an item and a place within it.
class Distribution {
public:
    struct Pick {
        std::size_t index;
        double probability;
        double remainder;  // uniform between 0 and 1
    };

    void add(double weight) { sums_.push_back(total() + weight); }
    double total() const { return sums_.back(); }

    // For u strictly between 0 and 1, and a total above 0.
    Pick pick(double u) const {
        COAREA_PART("distribution");
        const double target = u * total();
        const auto above = std::ranges::upper_bound(sums_, target);
        const double weight = above[0] - above[-1];
        return {static_cast<std::size_t>(above - sums_.begin() - 1), weight / total(),
                (target - above[-1]) / weight};
    }

private:
    std::vector<double> sums_{0};
};

}  // namespace coarea
