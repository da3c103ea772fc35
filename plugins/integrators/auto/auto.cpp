// The default: gives each path to the first of the shipped integrators below that covers it.
#include <coarea/kit/member_sum.hpp>
#include <coarea/scene/coverage.hpp>

namespace coarea {
namespace {

constexpr std::array best_first{"nee", "hourglass", "light", "mixture", "brute"};

class Auto final : public Delegator {
public:
    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        return assign(scene, declared).second;
    }
    std::unique_ptr<Job> start(const Task& task) const override {
        return sum_members(assign(task.scene, task.paths).first, task);
    }

private:
    // The members, and the paths that they cover between them.
    std::pair<std::vector<Member>, PathSet> assign(const Scene& scene, const PathSet& paths) const {
        std::vector<Member> members;
        PathSet left = paths;
        for (const char* name : best_first) {
            if (left.empty() || !registry().has(name)) continue;
            auto integrator = registry().make<Integrator>(name);
            PathSet share = left & reach_of(*integrator, scene);
            left = left - share;
            members.push_back({std::move(integrator), std::move(share)});
        }
        return {std::move(members), paths - left};
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Auto, "auto", "The best shipped integrator for each part of the transport.")
