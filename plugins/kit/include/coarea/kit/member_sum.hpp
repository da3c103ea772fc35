// The sum of several integrators, each on its own paths.
#pragma once

#include <coarea/scene/scene.hpp>

#include <functional>

namespace coarea {

struct Member {
    std::unique_ptr<Integrator> integrator;
    PathSet paths;
    const Layer* image = nullptr;  // gets a copy of the member's output
};

// The members' paths must be disjoint. In each pass of the sum, every member renders one or more
// of its own, by the variance and the counted work of a small, seeded pilot that is discarded.
std::unique_ptr<Job> sum_members(std::vector<Member> members, const Task& task);

// For members whose paths overlap, and who weigh their own samples: each renders one pass per
// pass. `started` is shown each member's job before any is used.
std::unique_ptr<Job> sum_weighted_members(std::vector<Member> members, const Task& task,
                                          const std::function<void(const Member&, Job&)>& started);

// The base of integrators that only hand out paths: their members decide what can be rendered.
class Delegator : public Integrator {
public:
    Coverage covers() const final { return unbiased("L .* E", all_scenes).or_any_subset(); }
    bool delegates() const final { return true; }
};

}  // namespace coarea
