// The sum of several integrators, each on its own paths.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

struct Member {
    std::unique_ptr<Integrator> integrator;
    PathSet paths;
};

// The members' paths must be disjoint. In each pass of the sum, every member renders one or more
// of its own, by the variance and the counted work of a small, seeded pilot that is discarded.
std::unique_ptr<Job> sum_members(std::vector<Member> members, const Task& task);

// The base of integrators that only hand out paths: their members decide what can be rendered.
class Delegator : public Integrator {
public:
    Coverage covers() const final { return unbiased("L .* E", basic_scenes).or_any_subset(); }
    bool delegates() const final { return true; }
};

}  // namespace coarea
