// Light paths, as the straight pieces from which beams and planes are made.
#pragma once

#include <coarea/scene/distribution.hpp>
#include <coarea/scene/scene.hpp>

namespace coarea {

struct PhotonSegment {
    Ray ray;
    std::optional<Hit> hit;
    Span<double> fog;      // the scene's own medium, up to the hit, even if it scatters sooner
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
    // Draws one light's rays: evenly over its targets, or as the light emits.
    class Aim {
    public:
        struct Shot {
            Ray ray;
            Rgb power;  // over the density
        };

        Aim(const Scene& scene, const Light& light, const PathSet& paths);
        double useful_power() const;  // roughly
        Shot shoot(double u, Sampler& sampler) const;

    private:
        Shot shoot_from_afar(double u, Sampler& sampler) const;
        Vec3 toward_target(const Vec3& origin, double u, double turn) const;
        double solid_angle(const Vec3& origin) const;  // the sum of the targets'
        double cross_section() const;                  // the same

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
