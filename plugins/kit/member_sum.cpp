#include <coarea/kit/member_sum.hpp>
#include <coarea/scene/coverage.hpp>

namespace coarea {
namespace {

constexpr std::int64_t longest_batch = 256;  // passes

struct Pilot {
    std::array<std::vector<double>, 4> replicas;  // each pixel's mean over the channels
    double work = 0;
};

Pilot run_pilot(const Member& member, const Scene& scene) {
    constexpr std::uint64_t stream = 0x70696c6f74;  // fixed, so that all seeds share one plan
    constexpr std::int64_t passes = 8;
    const Rect frame = scene.camera().frame();
    const auto job = member.integrator->start({scene, member.paths, frame});
    Pilot pilot;
    for (std::size_t r = 0; r < pilot.replicas.size(); ++r) {
        Sink sink(frame, std::numeric_limits<float>::max());
        const auto batch = job->prepare({derive(stream, r), 0, passes});
        for (std::size_t unit = 0; unit < batch->units(); ++unit) batch->render(unit, sink);
        pilot.replicas[r].resize(frame.area());
        for (const auto& [pixel, value] : sink.entries()) {
            pilot.replicas[r][pixel.y * frame.width + pixel.x] += value.mean();
        }
        for (const auto& [counter, amount] : sink.counts()) {
            pilot.work += counter->cost() * static_cast<double>(amount);
        }
    }
    if (pilot.work == 0) pilot.work = Counter::cost_of_uncounted_sample * passes * 4 * frame.area();
    return pilot;
}

// The square root of each member's relative variance times its work: its ideal share of the time.
std::vector<double> needs(const std::vector<Pilot>& pilots) {
    const std::size_t pixels = pilots.front().replicas[0].size();
    std::vector<double> total(pixels);
    double overall = 0;
    for (const Pilot& pilot : pilots) {
        for (const auto& replica : pilot.replicas) {
            for (std::size_t i = 0; i < pixels; ++i) total[i] += replica[i];
        }
    }
    for (const double value : total) overall += value / static_cast<double>(pixels);

    std::vector<double> needs;
    for (const auto& [replicas, work] : pilots) {
        double variance = 0;
        for (std::size_t i = 0; overall > 0 && i < pixels; ++i) {
            variance += (square(replicas[0][i] - replicas[1][i]) +
                         square(replicas[2][i] - replicas[3][i])) /
                        (square(total[i]) + square(0.1 * overall));
        }
        needs.push_back(sqrt(variance * work));
    }
    return needs;
}

// Each member's passes per pass of the sum: powers of two, which suit Sobol' sequences.
std::vector<std::int64_t> share_out(const std::vector<Member>& members, const Scene& scene) {
    if (members.size() < 2) return std::vector<std::int64_t>(members.size(), 1);
    const Camera& camera = scene.camera();
    const double shrink = min(1, sqrt(512.0 / static_cast<double>(camera.frame().area())));
    const Scene small_scene = scene.at_width(static_cast<int>(std::ceil(camera.width * shrink)));
    std::vector<Pilot> pilots;
    pilots.reserve(members.size());
    for (const Member& member : members) pilots.push_back(run_pilot(member, small_scene));

    // So small a pilot can misjudge, so part of the time is shared equally.
    constexpr double shared_equally = 0.3, most_doublings = 5;
    const std::vector<double> need = needs(pilots);
    double total_need = 0;
    for (const double each : need) total_need += each;
    std::vector<double> rates;
    for (std::size_t m = 0; m < members.size(); ++m) {
        const double ideal = total_need > 0 ? need[m] / total_need : 0;
        const double equal = 1 / static_cast<double>(members.size());
        rates.push_back(std::lerp(ideal, equal, shared_equally) / pilots[m].work);
    }
    const double slowest = std::ranges::min(rates);
    std::vector<std::int64_t> passes;
    passes.reserve(rates.size());
    for (const double rate : rates) {
        passes.push_back(1 << std::lround(min(std::log2(rate / slowest), most_doublings)));
    }
    return passes;
}

class SumBatch final : public Batch {
public:
    void add(std::unique_ptr<Batch> batch, float weight, const Layer* image) {
        starts_.push_back(units() + batch->units());
        parts_.emplace_back(std::move(batch), weight, image);
    }
    std::size_t units() const override { return starts_.back(); }
    void render(std::size_t unit, Sink& sink) const override {
        const auto part = std::ranges::upper_bound(starts_, unit) - starts_.begin() - 1;
        const auto& [batch, weight, image] = parts_[part];
        const std::size_t earlier = sink.entries().size();
        sink.scale(weight);
        batch->render(unit - starts_[part], sink);
        sink.scale(1 / weight);
        for (std::size_t i = earlier; image && i < sink.entries().size(); ++i) {
            sink.add(*image, sink.entries()[i].pixel, sink.entries()[i].value.as<double>());
        }
    }

private:
    std::vector<std::tuple<std::unique_ptr<Batch>, float, const Layer*>> parts_;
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
            jobs_.push_back(member.integrator->start({task.scene, member.paths, task.window}));
            started(member, *jobs_.back());
        }
        rates_.assign(members_.size(), 1);
    }

    void balance(const Scene& scene) {
        try {
            rates_ = share_out(members_, scene);
        } catch (const NonFiniteSample&) {
            // The pilot's pixels cannot be replayed. The render will meet the fault, and can.
            return;
        }
    }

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
                sum->add(jobs_[m]->prepare({derive(passes.stream, ~m), first,
                                            std::min(longest_batch, end - first)}),
                         1 / static_cast<float>(rates_[m]), members_[m].image);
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
