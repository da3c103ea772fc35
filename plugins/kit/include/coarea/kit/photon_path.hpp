// Light paths, as the straight pieces from which beams and planes are made.
#pragma once

#include <coarea/kit/distribution.hpp>
#include <coarea/scene/scene.hpp>

namespace coarea {

struct PhotonSegment {
    Ray ray;
    std::optional<Hit> hit;
    Span<double> fog;      // all of it before the hit, whether or not the path scatters sooner
    Rgb power;             // at the ray's origin, over the path's density so far
    PathSet::State state;  // after the event at the ray's origin
    bool dispersed;        // if so, the caller applies the wavelength's weight, once per path
};

class PhotonTracer {
public:
    // Only paths that can still become one of `paths` are followed.
    PhotonTracer(const Scene& scene, PathSet paths);

    std::vector<PhotonSegment> trace(Sampler& sampler, const Wavelength& wavelength) const;

private:
    const Scene& scene_;
    PathSet paths_;
    Distribution by_power_;
};

}  // namespace coarea
