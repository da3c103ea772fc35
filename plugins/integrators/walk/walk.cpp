// A path tracer with light sampling and multiple importance sampling, one path to a lane.
#include <coarea/kit/tiles.hpp>

#include "tracer.hpp"

namespace coarea::walk {
namespace {

class Walk final : public Integrator {
public:
    Coverage covers() const override {
        return unbiased("A .* E | P (V|D) .* E", all_scenes).or_any_subset();
    }
    std::unique_ptr<Job> start(const Task& task) const override;

    WideCounters counters{this};
};

// Where the first event of a wanted path can be seen. Other pixels get no rays.
std::vector<Rect> live_parts(const Scene& scene, const PathSet& from_eye) {
    const auto starts = [&, first = from_eye.after(Alphabet::eye)](Symbol event) {
        return from_eye.step(first, event) != PathSet::dead;
    };
    const auto shows_sky = [&](const Light& light) {
        return light.environment && starts(light.event);
    };
    if (starts(Alphabet::volume) || std::ranges::any_of(scene.lights(), shows_sky))
        return {scene.camera().frame()};
    std::vector<Rect> parts;
    for (const Surface& surface : scene.surfaces()) {
        const bool wanted = surface.light >= 0
                                ? starts(scene.lights()[surface.light].event)
                                : starts(surface.reflection) ||
                                      (surface.material.is_glass() && starts(surface.refraction));
        if (wanted) parts.push_back(scene.camera().image_of(bounding_box(surface.shape)));
    }
    return parts;
}

struct WalkJob final : Job {
    WalkJob(const Walk& integrator, const Task& task, const PathSet& from_eye)
        : owner(integrator),
          window(task.window),
          setting(task.scene, from_eye),
          parts(live_parts(task.scene, from_eye)) {}
    std::unique_ptr<Batch> prepare(const Passes& passes) const override;

    const Walk& owner;
    Rect window;
    Setting setting;
    std::vector<Rect> parts;
};

class WalkBatch final : public TileBatch {
public:
    WalkBatch(const WalkJob& job, const Passes& passes) : TileBatch(job.window), job_(job) {
        for (std::int64_t done = 0; done < passes.count; done += PassNumbers::most_passes) {
            numbers_.emplace_back(
                passes.stream, passes.first + done,
                std::min<std::int64_t>(PassNumbers::most_passes, passes.count - done));
        }
    }

private:
    std::vector<Pixel> live_pixels(const Rect& tile) const {
        std::vector<bool> live(tile.area());
        for (const Rect& whole : job_.parts) {
            const Rect part = whole.overlap(tile);
            for (int y = part.y; part.width > 0 && y < part.y + part.height; ++y) {
                std::fill_n(live.begin() + ((y - tile.y) * tile.width + part.x - tile.x),
                            part.width, true);
            }
        }
        std::vector<Pixel> pixels;
        for (int i = 0; i < tile.area(); ++i) {
            if (live[i]) pixels.push_back({tile.x + i % tile.width, tile.y + i / tile.width});
        }
        return pixels;
    }

    void render_tile(const Rect& tile, Sink& sink) const override {
        if (std::ranges::none_of(job_.parts,
                                 [&](const Rect& part) { return part.overlap(tile).area() > 0; }))
            return;
        const std::vector<Pixel> pixels = live_pixels(tile);
        std::vector<Rgb> sums(tile.area());
        Tracer tracer(job_.setting, tile, sums, sink);
        for (const PassNumbers& numbers : numbers_) {
            const std::size_t run = Tracer::capacity / numbers.count();
            for (std::size_t first = 0; first < pixels.size(); first += run) {
                tracer.trace(std::span(pixels).subspan(first, std::min(run, pixels.size() - first)),
                             numbers);
            }
        }
        for (const Pixel pixel : pixels)
            sink.add_sum(pixel, sums[(pixel.y - tile.y) * tile.width + pixel.x - tile.x]);
        job_.owner.counters.record(tracer.work, job_.setting.wide, sink);
    }

    const WalkJob& job_;
    std::vector<PassNumbers> numbers_;
};

std::unique_ptr<Job> Walk::start(const Task& task) const {
    return std::make_unique<WalkJob>(*this, task, task.paths.reversed());
}

std::unique_ptr<Batch> WalkJob::prepare(const Passes& passes) const {
    return std::make_unique<WalkBatch>(*this, passes);
}

}  // namespace
}  // namespace coarea::walk

COAREA_PLUGIN(coarea::walk::Walk, "walk", "A path tracer with light sampling.")
