// A bidirectional path tracer. Each sample follows one subpath from a light and one from the eye,
// and weighs every way of joining them by the balance heuristic. See docs/bdpt.md.
#include "tracer.hpp"

namespace coarea::bdpt {
namespace {

class Bidirectional final : public Integrator {
public:
    Coverage covers() const override {
        return unbiased("L .* E - P (S+ (V|D))* S+ E", all_scenes).or_any_subset();
    }
    std::unique_ptr<Job> start(const Task& task) const override;

    IntegerParameter joins{
        this,
        "connections",
        2,
        {1, 256},
        "How many of the light subpath's vertices each eye vertex is joined to."};
    Counter segments{this, "segments", 260, "Straight pieces of subpaths."};
    Counter shadow_rays{this, "shadow_rays", 260, "Connections tested for visibility."};
};

// A pass is one sample per pixel of the whole film, since any light path may reach the window.
class Samples final : public Batch {
public:
    Samples(const Bidirectional& owner, const Setting& setting, const Passes& passes)
        : owner_(owner), setting_(setting), passes_(passes) {}

    std::size_t units() const override {
        return setting_.lights.total() > 0 ? (count() + per_unit - 1) / per_unit : 0;
    }

    void render(std::size_t unit, Sink& sink) const override {
        Tracer tracer(setting_, passes_.stream, sink);
        const std::int64_t first = static_cast<std::int64_t>(unit) * per_unit;
        for (std::int64_t i = first; i < std::min(first + per_unit, count()); ++i) {
            tracer.trace(i / passes_.count, passes_.first + i % passes_.count);
        }
        sink.count(owner_.segments, tracer.segments);
        sink.count(owner_.shadow_rays, tracer.connections);
    }

private:
    static constexpr std::int64_t per_unit = 1024;

    std::int64_t count() const { return setting_.pixels * passes_.count; }

    const Bidirectional& owner_;
    const Setting& setting_;
    Passes passes_;
};

class Tracing final : public Job {
public:
    Tracing(const Bidirectional& owner, const Task& task)
        : owner_(owner), setting_(task, static_cast<int>(owner.joins())) {}

    std::unique_ptr<Batch> prepare(const Passes& passes) const override {
        return std::make_unique<Samples>(owner_, setting_, passes);
    }

private:
    const Bidirectional& owner_;
    Setting setting_;
};

std::unique_ptr<Job> Bidirectional::start(const Task& task) const {
    return std::make_unique<Tracing>(*this, task);
}

}  // namespace
}  // namespace coarea::bdpt

COAREA_PLUGIN(coarea::bdpt::Bidirectional, "bdpt",
              "Joins paths from the lights to paths from the eye, in every way.")
