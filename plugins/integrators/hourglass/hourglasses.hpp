// Draws a ray past a route's first ball, follows it along the line, and makes its sheets.
#pragma once

#include <coarea/kit/sobol.hpp>

#include <map>

#include "branches.hpp"
#include "seeds.hpp"
#include "sheets.hpp"

namespace coarea {

class Hourglasses {
public:
    using Sheet = std::variant<HourglassSheet, ReflectedSheet>;

    Hourglasses(const Stage& stage, const PathSet& paths, Seeding seeding);

    const std::vector<Source>& sources() const { return sources_; }

    void draw(SobolSampler& sampler, const Wavelength& wavelength,
              std::vector<Sheet>& sheets) const {
        if (!table_.empty()) draw(table_.pick(sampler.next()), sampler, wavelength, sheets);
    }
    // All that follows from one choice of route, branch and incidence.
    void draw(const BranchTable::Pick& pick, SobolSampler& sampler, const Wavelength& wavelength,
              std::vector<Sheet>& sheets) const;

private:
    class Walk;

    // What is known of a ball.
    struct Ball {
        int source;
        std::map<int, Corridor> corridors;  // to the balls in line with it, and through itself
        std::vector<std::pair<Bounce, int>> bounces;  // with the mirror's source
    };

    int add_source(int surface);

    const Stage& stage_;
    PathSet paths_;
    Seeding seeding_;
    std::vector<Route> routes_;
    BranchTable table_;
    std::vector<Approach> approaches_;  // of each route
    std::map<int, Ball> balls_;         // by surface
    std::vector<Source> sources_;
};

}  // namespace coarea
