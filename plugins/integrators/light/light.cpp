// A light tracer: follows paths from the lights, and connects them to the camera. It is scalar,
// in double precision, and shares no estimator code with the other integrators, which makes it
// their second opinion.
#include "tracer.hpp"

namespace coarea {
namespace {

class LightTracer final : public Integrator {
public:
    Coverage covers() const override {
        return unbiased("A E | L .* (V|D) E", basic_scenes).or_any_subset();
    }
    std::unique_ptr<Job> start(const Task& task) const override;

    Counter segments{this, "segments", 90, "Straight pieces of light paths."};
    Counter connections{this, "connections", 80, "Connections to the camera."};
};

struct LightJob final : Job {
    LightJob(const LightTracer& integrator, Task wanted)
        : owner(integrator), task(std::move(wanted)) {
        for (const Light& light : task.scene.lights()) {
            if (task.paths.step(task.paths.start(), light.event) == PathSet::dead) continue;
            const Emitter& emitter = emitters.emplace_back(task.scene, light, task.paths);
            cumulative.push_back(cumulative.back() + emitter.importance());
        }
    }
    std::unique_ptr<Batch> prepare(const Passes& passes) const override;

    const LightTracer& owner;
    Task task;
    std::vector<Emitter> emitters;
    std::vector<double> cumulative{0};
};

// A pass is one path per pixel of the whole film.
class LightBatch final : public Batch {
public:
    LightBatch(const LightJob& job, const Passes& passes)
        : job_(job),
          stream_(passes.stream),
          per_pass_(job.task.scene.camera().frame().area()),
          first_(passes.first * per_pass_),
          end_(first_ + passes.count * per_pass_) {}

    std::size_t units() const override {
        return job_.emitters.empty() ? 0 : (end_ - first_ + unit_paths - 1) / unit_paths;
    }

    void render(std::size_t unit, Sink& sink) const override {
        SobolSampler sampler(stream_);
        Tracer tracer(job_.task, sampler, sink);
        const auto& cumulative = job_.cumulative;
        const std::int64_t first = first_ + static_cast<std::int64_t>(unit) * unit_paths;
        for (std::int64_t path = first; path < std::min(end_, first + unit_paths); ++path) {
            sampler.start(path);
            const double u = sampler.next() * cumulative.back();
            const auto above = std::ranges::upper_bound(cumulative, u);
            const double share = above[0] - above[-1];
            tracer.trace(job_.emitters[above - cumulative.begin() - 1], (u - above[-1]) / share,
                         cumulative.back() / (share * static_cast<double>(per_pass_)),
                         path / per_pass_);
        }
        sink.count(job_.owner.segments, tracer.segments);
        sink.count(job_.owner.connections, tracer.connections);
    }

private:
    static constexpr std::int64_t unit_paths = 4096;

    const LightJob& job_;
    std::uint64_t stream_;
    std::int64_t per_pass_, first_, end_;
};

std::unique_ptr<Job> LightTracer::start(const Task& task) const {
    return std::make_unique<LightJob>(*this, task);
}

std::unique_ptr<Batch> LightJob::prepare(const Passes& passes) const {
    return std::make_unique<LightBatch>(*this, passes);
}

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::LightTracer, "light", "Traces from the lights, and connects to the camera.")
