// A segment that passes the eye at a distance h adds in proportion to 1 / h, which alone has
// infinite variance. Mixing in directions whose angle from the eye is uniform bounds it.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

inline std::optional<Vec3> eye_in_fog(const Scene& scene) {
    const Camera& camera = scene.camera();
    if (camera.orthographic || scene.coefficients(camera.position).sigma_s.peak() == 0) return {};
    return camera.position;
}

class EyeLobe {
public:
    // Without an eye it changes nothing.
    EyeLobe(const std::optional<Vec3>& eye, const Vec3& from) {
        if (!eye || dot(*eye - from, *eye - from) == 0) return;
        axis_ = normalize(*eye - from);
        share_ = 0.25;
    }

    // `natural(u)` draws from the distribution that the lobe is mixed with.
    template <class Natural>
    Vec3 sample(double u, double turn, const Natural& natural) const {
        if (u >= share_) return natural((u - share_) / (1 - share_));
        return direction_about(axis_, sqrt(1 - square(u / share_)), turn);  // the sine is uniform
    }

    double density(const Vec3& direction, double natural) const {  // both per steradian
        const double cosine = dot(direction, axis_);
        const double lobe = cosine > 0 ? cosine / (2 * pi * length(cross(direction, axis_))) : 0;
        return share_ * lobe + (1 - share_) * natural;
    }

private:
    Vec3 axis_;
    double share_ = 0;
};

}  // namespace coarea
