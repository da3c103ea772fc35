// A path tracer in one Vulkan compute shader, which shares no transport code with the other
// integrators. docs/megakernel.md describes it.
#include <mutex>

#include "kernel.hpp"

namespace coarea::megakernel {
namespace {

// A pixel's passes are cut into slices, which are rounded once, and those into runs. Neither size
// depends on the window or the device, so a crop has the full film's bytes.
constexpr int slice_length = 256, run_length = 32;

struct Megakernel final : Integrator {
    Coverage covers() const override {
        const Features more{"thin-lens camera",  "mesh",
                            "glass mesh",        "smooth normals",
                            "conductor",         "rough dielectric",
                            "texture",           "sphere light",
                            "mesh light",        "spot light",
                            "directional light", "environment light",
                            "media in shapes",   "overlapping glass"};
        return unbiased("A .* E | P (V|D) .* E", basic_scenes | more).or_any_subset();
    }
    std::unique_ptr<Job> start(const Task& task) const override;

    Parameter device{this, "device", "auto",
                     "gpu, cpu, or a part of a Vulkan device's name. auto prefers a GPU."};
    IntegerParameter budget{this,
                            "budget",
                            4096,
                            {1, 1 << 30},
                            "A thread's work in one dispatch: 8 for an event, and 1 for a node of "
                            "a hierarchy. It does not change the film."};
    Counter paths{this, "paths", 0, "Paths from the eye."};
    Counter events{this, "events", 100, "Rays that extended a path."};
    Counter dispatches{this, "dispatches", 0, "Launches of the shader."};
    Counter truncations{this, "truncations", 0,
                        "Runs that were repeated, because the driver cut their loops short."};
};

class MegakernelJob final : public Job {
public:
    MegakernelJob(const Megakernel& owner, const Rect& window, const Packed& scene)
        : owner_(owner),
          window_(window),
          radiance_(scene.units.radiance),
          dark_(scene.is_dark()),
          kernel_(owner.device.node(), scene) {}

    std::unique_ptr<Batch> prepare(const Passes& passes) const override;
    bool wants_one_worker() const override { return true; }
    Node plan() const override {
        return Node::map({{"device", kernel_.device().properties().deviceName}});
    }

    // Adds the samples of some pixels, numbered along the window's rows.
    void render(const Passes& slice, int first_pixel, int pixels, Sink& sink) const {
        const auto passes = static_cast<int>(slice.count);
        const int length = sink.tracing() ? 1 : run_length, runs = (passes + length - 1) / length;
        const Order order{derive(slice.stream, slice.first >> 32),
                          window_.x,
                          window_.y,
                          window_.width,
                          first_pixel,
                          static_cast<std::uint32_t>(slice.first),
                          passes,
                          length,
                          runs};
        const std::scoped_lock lock(mutex_);
        const auto outcome =
            kernel_.finish(order, pixels * runs, static_cast<int>(owner_.budget()));
        std::uint64_t events = 0;
        for (int i = 0; i < pixels; ++i) {
            const Pixel pixel{window_.x + (first_pixel + i) % window_.width,
                              window_.y + (first_pixel + i) / window_.width};
            Rgb total;
            for (int run = 0; run < runs; ++run) {
                const Result& result = outcome.results[i * runs + run];
                const Rgb sum = result.sum.as<double>() * radiance_;
                // The shader's max() may drop a NaN, but its sum keeps it.
                const double largest =
                    std::isfinite(sum.sum()) ? result.largest * radiance_ : sum.sum();
                if (sink.tracing(pixel)) {
                    sink.trace(fmt::format("pass {}: {} events, radiance [{:.6g}, {:.6g}, {:.6g}]",
                                           slice.first + run, result.events, sum.r, sum.g, sum.b));
                }
                if (!(largest <= sink.threshold())) sink.weigh(pixel, largest);
                total += sum;
                events += result.events;
            }
            sink.add_sum(pixel, total);
        }
        sink.count(owner_.paths, static_cast<std::uint64_t>(pixels) * passes);
        sink.count(owner_.events, events);
        sink.count(owner_.dispatches, outcome.dispatches);
        sink.count(owner_.truncations, outcome.truncations);
    }

private:
    const Megakernel& owner_;
    Rect window_;
    double radiance_;
    bool dark_;
    mutable std::mutex mutex_;
    mutable Kernel kernel_;
};

// A unit is one slice of as many pixels as the kernel has room for.
class MegakernelBatch final : public Batch {
public:
    MegakernelBatch(const MegakernelJob& job, const Passes& passes, std::int64_t pixels, int room)
        : job_(job), passes_(passes), pixels_(pixels) {
        const std::int64_t longest = std::clamp<std::int64_t>(passes.count, 1, slice_length);
        share_ = room / ((longest + run_length - 1) / run_length);
        shares_ = (pixels + share_ - 1) / share_;
    }

    std::size_t units() const override {
        return shares_ * ((passes_.count + slice_length - 1) / slice_length);
    }
    void render(std::size_t unit, Sink& sink) const override {
        const auto number = static_cast<std::int64_t>(unit);
        const std::int64_t skipped = number / shares_ * slice_length;
        const std::int64_t first = number % shares_ * share_;
        job_.render({passes_.stream, passes_.first + skipped,
                     std::min<std::int64_t>(passes_.count - skipped, slice_length)},
                    static_cast<int>(first), static_cast<int>(std::min(share_, pixels_ - first)),
                    sink);
    }

private:
    const MegakernelJob& job_;
    Passes passes_;
    std::int64_t pixels_, share_, shares_;
};

std::unique_ptr<Batch> MegakernelJob::prepare(const Passes& passes) const {
    return std::make_unique<MegakernelBatch>(*this, passes, dark_ ? 0 : window_.area(),
                                             kernel_.capacity());
}

std::unique_ptr<Job> Megakernel::start(const Task& task) const {
    return std::make_unique<MegakernelJob>(*this, task.window, pack(task.scene, task.paths));
}

}  // namespace
}  // namespace coarea::megakernel

COAREA_PLUGIN(coarea::megakernel::Megakernel, "megakernel",
              "A path tracer in a Vulkan shader, which shares no transport code with the rest.")
