// Light paths, as the straight pieces from which beams and planes are made.
#pragma once

#include <coarea/scene/distribution.hpp>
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
    // Only paths that can still become one of `paths` are followed, and they are aimed at specular
    // shapes as far as those ask for it.
    PhotonTracer(const Scene& scene, PathSet paths);

    std::vector<PhotonSegment> trace(Sampler& sampler, const Wavelength& wavelength) const;

private:
    // Draws one light's directions: evenly in the cones of its targets, or as the light emits.
    class Aim {
    public:
        Aim(const Scene& scene, const Light& light, const PathSet& paths);
        double useful_power() const;  // roughly
        Vec3 sample(const Vec3& origin, double u, double turn) const;
        double density(const Vec3& origin, const Vec3& direction) const;  // per steradian

    private:
        double solid_angle(const Vec3& origin) const;  // the sum of the targets'

        const Light* light_;
        std::vector<Sphere> targets_;
        double aimed_ = 0, unaimed_ = 0;  // chances; both are 0 if no path starts here
    };

    const Scene& scene_;
    PathSet paths_;
    std::vector<Aim> aims_;
    Distribution by_power_;
};

}  // namespace coarea
