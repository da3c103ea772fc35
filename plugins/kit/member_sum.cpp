#include <coarea/blame.hpp>
#include <coarea/kit/member_sum.hpp>
#include <coarea/kit/pilot.hpp>
#include <coarea/scene/coverage.hpp>

namespace coarea {
namespace {

constexpr std::int64_t longest_batch = 256;  // passes

class SumBatch final : public Batch {
public:
    void add(std::unique_ptr<Batch> batch, float weight, const Member& member) {
        starts_.push_back(units() + batch->units());
        parts_.emplace_back(std::move(batch), weight, &member);
    }
    std::size_t units() const override { return starts_.back(); }
    void render(std::size_t unit, Sink& sink) const override {
        const auto part = std::ranges::upper_bound(starts_, unit) - starts_.begin() - 1;
        const auto& [batch, weight, member] = parts_[part];
        const Layer* image = member->image;
        const std::size_t earlier = sink.entries().size();
        sink.scale(weight);
        try {
            batch->render(unit - starts_[part], sink);
        } catch (...) {
            blame(member->integrator->file(), "render()");
        }
        sink.scale(1 / weight);
        for (std::size_t i = earlier; image && i < sink.entries().size(); ++i) {
            sink.add(*image, sink.entries()[i].pixel, sink.entries()[i].value.as<double>());
        }
    }

private:
    std::vector<std::tuple<std::unique_ptr<Batch>, float, const Member*>> parts_;
    std::vector<std::size_t> starts_{0};
};

class SumJob final : public Job {
public:
    SumJob(std::vector<Member> members, const Task& task,
           const std::function<void(const Member&, Job&)>& started)
        : members_(std::move(members)) {
        COAREA_PART("member sum");
        std::erase_if(members_, [](const Member& member) { return member.paths.empty(); });
        for (const Member& member : members_) {
            jobs_.push_back(call_plugin(*member.integrator, "start()", [&] {
                return member.integrator->start({task.scene, member.paths, task.window});
            }));
            started(member, *jobs_.back());
        }
        rates_.assign(members_.size(), 1);
    }

    void balance(const Scene& scene) { rates_ = share_out(members_, scene); }

    std::int64_t default_passes() const override {
        std::int64_t passes = Job::default_passes();
        for (const auto& job : jobs_) passes = std::min(passes, job->default_passes());
        return passes;
    }

    std::unique_ptr<Batch> prepare(const Passes& passes) const override {
        auto sum = std::make_unique<SumBatch>();
        for (std::size_t m = 0; m < jobs_.size(); ++m) {
            const std::int64_t end = (passes.first + passes.count) * rates_[m];
            for (std::int64_t first = passes.first * rates_[m]; first < end;
                 first += longest_batch) {
                const Passes own{derive(passes.stream, ~m), first,
                                 std::min(longest_batch, end - first)};
                sum->add(call_plugin(*members_[m].integrator, "prepare()",
                                     [&] { return jobs_[m]->prepare(own); }),
                         1 / static_cast<float>(rates_[m]), members_[m]);
            }
        }
        return sum;
    }

    bool wants_one_worker() const override {
        return std::ranges::any_of(jobs_, [](const auto& job) { return job->wants_one_worker(); });
    }

    Node plan() const override {
        Node plan = Node::list();
        for (std::size_t m = 0; m < jobs_.size(); ++m) {
            plan.push(Node::map({{"integrator", members_[m].integrator->settings()},
                                 {"shortest_path", *members_[m].paths.example()},
                                 {"passes_per_pass", rates_[m]},
                                 {"plan", jobs_[m]->plan()}}));
        }
        return plan;
    }

    std::vector<const Integrator*> members() const override {
        std::vector<const Integrator*> all;
        for (std::size_t m = 0; m < jobs_.size(); ++m) {
            std::ranges::copy(participants(*members_[m].integrator, *jobs_[m]),
                              std::back_inserter(all));
        }
        return all;
    }

private:
    std::vector<Member> members_;
    std::vector<std::unique_ptr<Job>> jobs_;
    std::vector<std::int64_t> rates_;
};

}  // namespace

std::unique_ptr<Job> sum_members(std::vector<Member> members, const Task& task) {
    auto job = std::make_unique<SumJob>(std::move(members), task, [](const Member&, Job&) {});
    job->balance(task.scene);
    return job;
}

std::unique_ptr<Job> sum_weighted_members(std::vector<Member> members, const Task& task,
                                          const std::function<void(const Member&, Job&)>& started) {
    return std::make_unique<SumJob>(std::move(members), task, started);
}

}  // namespace coarea
