// The plainest path tracer, as a check on the others. It samples no light, uses no kit, and takes
// from the scene library only data, camera rays, wavelengths, intersections, the media along a ray
// and values at a point. It is slow, and cannot see a point light.
#include "path.hpp"

namespace coarea::brute {
namespace {

// A unit is a run of the window's pixels, for all of the batch's passes.
class Runs final : public Batch {
public:
    Runs(const Setting& setting, Rect window, const Counter& segments, const Passes& passes)
        : setting_(setting), window_(window), segments_(segments), passes_(passes) {}

    std::size_t units() const override { return (window_.area() + run() - 1) / run(); }

    void render(std::size_t unit, Sink& sink) const override {
        const std::int64_t first = static_cast<std::int64_t>(unit) * run();
        for (std::int64_t i = first; i < std::min(first + run(), window_.area()); ++i) {
            render_pixel({window_.x + static_cast<int>(i % window_.width),
                          window_.y + static_cast<int>(i / window_.width)},
                         sink);
        }
    }

private:
    std::int64_t run() const { return 1 + 8192 / passes_.count; }

    void render_pixel(Pixel pixel, Sink& sink) const {
        const std::uint64_t stream = derive(derive(passes_.stream, pixel.y), pixel.x);
        Sink* log = sink.tracing(pixel) ? &sink : nullptr;
        std::uint64_t segments = 0;
        for (std::int64_t pass = passes_.first; pass < passes_.first + passes_.count; ++pass) {
            if (log) log->trace(fmt::format("pass {}", pass));
            Path path(setting_, pixel, derive(stream, pass), log);
            const Rgb value = path.radiance();
            if (log) log->trace(fmt::format("  value {} {} {}", value.r, value.g, value.b));
            if (value.sum() != 0) sink.add(pixel, value);
            segments += path.segments();
        }
        sink.count(segments_, segments);
    }

    const Setting& setting_;
    Rect window_;
    const Counter& segments_;
    Passes passes_;
};

class Tracing final : public Job {
public:
    Tracing(Setting setting, Rect window, const Counter& segments)
        : setting_(std::move(setting)), window_(window), segments_(segments) {}

    std::unique_ptr<Batch> prepare(const Passes& passes) const override {
        return std::make_unique<Runs>(setting_, window_, segments_, passes);
    }

private:
    Setting setting_;
    Rect window_;
    const Counter& segments_;
};

class Brute final : public Integrator {
public:
    Coverage covers() const override { return unbiased("A .* E", all_scenes).or_any_subset(); }

    std::unique_ptr<Job> start(const Task& task) const override {
        return std::make_unique<Tracing>(
            Setting{task.scene, task.paths.reversed(), emitter_() == "included"}, task.window,
            segments_);
    }

private:
    ChoiceParameter emitter_{this,
                             "emitter",
                             {"excluded", "included"},
                             "Whether an emitter hit has its area, cosine and pi cancelled, or "
                             "spelled out. The samples are the same."};
    Counter segments_{this, "segments", 100, "Rays traced."};
};

}  // namespace
}  // namespace coarea::brute

COAREA_PLUGIN(coarea::brute::Brute, "brute", "The plainest path tracer: no light sampling.")
