// How often to draw each way past a route's first ball.
#pragma once

#include <coarea/scene/distribution.hpp>

#include "routes.hpp"

namespace coarea {

// Shares one stratified coordinate out among routes, branches and angles of incidence.
class BranchTable {
public:
    // This branch stands for itself and all longer ones, which are then drawn by their energy.
    static constexpr int last_branch = 8;

    struct Pick {
        std::size_t route;
        int chords;
        double incidence;
        double density;  // per radian of incidence
    };

    BranchTable(const Scene& scene, const std::vector<Route>& all, const PathSet& paths);
    bool empty() const { return distribution_.total() == 0; }
    Pick pick(double u) const;

private:
    std::vector<std::pair<std::size_t, int>> rows_;  // route and branch
    Distribution distribution_;
};

}  // namespace coarea
