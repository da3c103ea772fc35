// Several sheet plugins, each of which draws in every pass and weighs its crossings against the
// others'. Where one member's J vanishes another's does not, so balance weights stay bounded.
// Paths with more before their last leg than a light go to the first member that covers them.
#include <coarea/kit/member_sum.hpp>
#include <coarea/kit/reach.hpp>
#include <coarea/kit/sheet.hpp>
#include <coarea/scene/coverage.hpp>

#include <deque>

namespace coarea {
namespace {

using Jobs = std::vector<const MixableJob*>;

class MemberWeigher final : public Weigher {
public:
    MemberWeigher(std::shared_ptr<const Jobs> all, const MixableJob& own, bool balance)
        : all_(std::move(all)), own_(own), balance_(balance) {}

    Lanes weight(const DirectPath& path) const override {
        Lanes own, total;
        for (const MixableJob* job : *all_) {
            const Lanes rate = job->rate(path);
            const Lanes say = balance_ ? rate : select(rate > 0, 1, 0);
            total = total + say;
            if (job == &own_) own = say;
        }
        return select(own > 0, own / total, 0);
    }

private:
    std::shared_ptr<const Jobs> all_;
    const MixableJob& own_;
    bool balance_;
};

class Mixture final : public Integrator {
public:
    Coverage covers() const override {
        return unbiased("L .* V S* E", staged_scenes).or_any_subset();
    }
    bool delegates() const override { return true; }

    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        PathSet all = declared.none();
        for (const Node& member : settings_)
            all = all | reach_of(*registry().make<Integrator>(member), scene);
        return all;
    }

    std::unique_ptr<Job> start(const Task& task) const override {
        const PathSet direct = task.paths & task.scene.paths("L V S* E");
        PathSet left = task.paths - direct;
        std::vector<Member> members;
        for (std::size_t i = 0; i < settings_.size(); ++i) {
            auto integrator = registry().make<Integrator>(settings_[i]);
            const PathSet paths = (direct | left) & reach_of(*integrator, task.scene);
            left = left - paths;
            members.push_back({std::move(integrator), paths, images_() ? &layers_[i] : nullptr});
        }
        const auto jobs = std::make_shared<Jobs>();
        return sum_weighted_members(std::move(members), task, [&](const Member& member, Job& job) {
            if ((member.paths & direct).empty()) return;
            auto* sheets = dynamic_cast<MixableJob*>(&job);
            const Integrator& plugin = *member.integrator;
            if (!sheets || !sheets->has_rate()) {
                members_.node().fail("{} cannot be mixed: it is no sheet plugin with a rate",
                                     plugin.name());
            }
            if (plugin.build() != build()) {
                members_.node().fail(
                    "{} is built for {}, and the mixture for {}; build it with LANES",
                    plugin.name(), plugin.build(), build());
            }
            jobs->push_back(sheets);
            sheets->weigher =
                std::make_shared<MemberWeigher>(jobs, *sheets, weights_() == "balance");
        });
    }

private:
    void configure() override {
        if (members_.node().items().empty()) members_.node().fail("a mixture needs members");
        for (const Node& member : members_.node().items()) {
            Node& own = settings_.emplace_back(plugin_settings(member));
            for (const Parameter* shared : {&mode_, &sheets_, &folds_}) {
                if (!shared->node().is_null() && !own.find(shared->name()))
                    own.set(shared->name(), shared->node());
            }
            const std::string name = registry().make<Integrator>(own)->name();
            if (images_())
                layers_.emplace_back(this, fmt::format("{}-{}", settings_.size(), name),
                                     "A member's share.");
        }
    }

    Parameter members_{this, "members",
                       Node::list({"cone", "sphere", "disk", "planes:sweep=uv", "planes:sweep=ut",
                                   "planes:sweep=vt"}),
                       "A list of sheet plugins."};
    ChoiceParameter weights_{
        this,
        "weights",
        {"balance", "flat"},
        "By each member's density times J, or equal among those that can sample the path."};
    Parameter mode_{this, "mode", {}, "For each member that does not give its own."};
    Parameter sheets_{this, "sheets", {}, "For each member that does not give its own."};
    Parameter folds_{this, "folds", {}, "For each member that does not give its own."};
    FlagParameter images_{this, "images", false,
                          "Also keep each member's weighted image, as an EXR layer."};

    std::vector<Node> settings_;
    std::deque<Layer> layers_;
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Mixture, "mixture", "Any sheet plugins, combined by balance or flat weights.")
