// A light tracer: follows paths from the lights, one to a lane, and connects them to the camera.
// It shares no estimator code with the other integrators, which makes it their second opinion.
#include "tracer.hpp"

namespace coarea::light {
namespace {

class LightTracer final : public Integrator {
public:
    Coverage covers() const override {
        return unbiased("A E | L .* (V|D) E", all_scenes).or_any_subset();
    }
    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        PathSet paths = declared;
        for (const Light& light : scene.lights()) {
            if (light.environment) paths = paths - scene.paths(fmt::format("A<{}> E", light.name));
        }
        return paths;
    }
    std::unique_ptr<Job> start(const Task& task) const override;

    WideCounters counters{this};
};

struct LightJob final : Job {
    LightJob(const LightTracer& integrator, const Task& task)
        : owner(integrator), setting(task.scene, task.paths) {
        const bool sees_fog = !(task.paths & task.scene.paths("L .* V E")).empty();
        if (sees_fog && setting.wide.media.in_lanes() && !setting.emitters.empty()) survey();
    }

    void survey() {
        const Rect frame = setting.wide.scene.camera().frame();
        const auto waves = std::clamp<std::int64_t>(frame.area() / (8 * PathNumbers::slots), 1, 16);
        Sink sink(frame, std::numeric_limits<float>::max());
        Splats splats(sink, frame, false);
        const PathNumbers numbers(0x737572766579);  // fixed, so that all seeds share the picture
        Tracer tracer(setting, numbers, 1 / static_cast<float>(waves * PathNumbers::slots), splats,
                      sink);
        try {
            for (int wave = 0; wave < waves; ++wave) tracer.trace(wave, 0, PathNumbers::slots);
        } catch (const NonFiniteSample&) {
            return;  // these paths cannot be replayed; the render's can
        }
        splats.flush();
        setting.brightness = {sink.entries(), frame};
    }

    std::unique_ptr<Batch> prepare(const Passes& passes) const override;

    const LightTracer& owner;
    Setting setting;
};

// A pass is one path per pixel of the whole film.
class LightBatch final : public Batch {
public:
    LightBatch(const LightJob& job, const Passes& passes)
        : job_(job),
          numbers_(passes.stream),
          frame_(job.setting.wide.scene.camera().frame()),
          first_(passes.first * frame_.area()),
          end_(first_ + passes.count * frame_.area()) {
        // A film of its own pays for a unit that splats many times a pixel, and takes little else.
        const WideScene& wide = job.setting.wide;
        summed_ = !wide.surfaces.is_slow() && wide.media.in_lanes() && frame_.area() <= 1 << 21;
        const std::int64_t enough =
            job.setting.brightness.known() ? frame_.area() / 2 : 2 * frame_.area();
        if (summed_) unit_paths_ = std::max(unit_paths_, enough);
    }

    std::size_t units() const override {
        return job_.setting.emitters.empty() ? 0 : (end_ - first_ + unit_paths_ - 1) / unit_paths_;
    }

    void render(std::size_t unit, Sink& sink) const override {
        constexpr int slots = PathNumbers::slots;
        const std::int64_t first = first_ + static_cast<std::int64_t>(unit) * unit_paths_;
        const std::int64_t end = std::min(end_, first + unit_paths_);
        Splats splats(sink, frame_, summed_);
        Tracer tracer(job_.setting, numbers_, 1 / static_cast<float>(frame_.area()), splats, sink);
        for (std::int64_t wave = first / slots; wave * slots < end; ++wave) {
            tracer.trace(wave, static_cast<int>(std::max<std::int64_t>(first - wave * slots, 0)),
                         static_cast<int>(std::min<std::int64_t>(end - wave * slots, slots)));
        }
        splats.flush();
        job_.owner.counters.record(tracer.work, job_.setting.wide, sink);
    }

private:
    const LightJob& job_;
    PathNumbers numbers_;
    Rect frame_;
    std::int64_t first_, end_, unit_paths_ = 1 << 14;
    bool summed_;
};

std::unique_ptr<Job> LightTracer::start(const Task& task) const {
    return std::make_unique<LightJob>(*this, task);
}

std::unique_ptr<Batch> LightJob::prepare(const Passes& passes) const {
    return std::make_unique<LightBatch>(*this, passes);
}

}  // namespace
}  // namespace coarea::light

COAREA_PLUGIN(coarea::light::LightTracer, "light",
              "Traces from the lights, and connects to the camera.")
