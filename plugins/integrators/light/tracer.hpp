// Follows one path from a light, and connects it to the camera wherever the transport allows.
#pragma once

#include <coarea/kit/sobol.hpp>

#include "emitter.hpp"

namespace coarea {

class Tracer {
public:
    Tracer(const Task& task, SobolSampler& sampler, Sink& sink)
        : scene_(task.scene), paths_(task.paths), sampler_(sampler), sink_(sink) {}

    // `u` is uniform, and `weight` multiplies all that the path adds.
    void trace(const Emitter& emitter, double u, double weight, std::int64_t pass);

    std::uint64_t segments = 0, connections = 0;

private:
    bool extend();
    void connect_fog(const Span<double>& fog);
    bool scatter_at(const Hit& hit);
    bool cross_glass(const Hit& hit);
    bool survives();
    // `scattered(direction)` is the intensity that leaves toward the eye, per unit of power.
    template <class Scattered>
    void connect(const Point& from, char event, const Scattered& scattered);

    bool leads_on(Symbol event) const;
    void record(char event, double density);
    // Free flights follow one channel. Dividing by the mean of all three channels' densities,
    // over the whole path, keeps coloured weights bounded.
    Rgb throughput() const { return carried_ / densities_.mean(); }

    const Scene& scene_;
    const PathSet& paths_;
    SobolSampler& sampler_;
    Sink& sink_;

    Ray ray_;
    PathSet::State state_ = PathSet::dead;
    Rgb power_, carried_, densities_;
    Wavelength wavelength_;
    bool dispersed_ = false;  // if so, the wavelength's weight is in `power_`
    int channel_ = 0;
    std::int64_t depth_ = 0;
    std::string story_;  // the vertices so far, for --trace
};

}  // namespace coarea
