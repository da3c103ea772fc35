// Points on a segment of a light path, from which to scatter toward the camera. Drawing them by
// equal angles about the camera cancels the 1 / r^2 there; free flight takes over in thick fog.
#pragma once

#include <coarea/kit/wide/scene.hpp>

namespace coarea::light {

class SeenSegment {
public:
    SeenSegment(const WideScene& wide, const FogRay& ray, const Vec3Lanes& lens, bool by_angles)
        : span_(wide.optics.in_frame(ray.origin - wide.eye, ray.direction, lens, ray.span)),
          sigma_(wide.media.typical_extinction(ray)),
          flight_(sigma_, span_.length()) {
        if (!by_angles) return;
        const Vec3Lanes to_eye = wide.eye + lens - (ray.origin + ray.direction * span_.near);
        squared_ = dot(to_eye, to_eye);
        closest_ = dot(to_eye, ray.direction);
        miss_ = length(cross(to_eye, ray.direction));
        angle_ = atan2(miss_, squared_ / span_.length() - closest_);
        const Lanes thickness = sigma_ * min(span_.length(), sqrt(squared_));
        share_ = select(miss_ > 0 && angle_ > 0, 4 / (4 + square(thickness)), 0);
    }

    Mask exists() const { return span_.near < span_.far; }

    struct Sample {
        Lanes distance, density;  // from the ray's origin, and per length
    };
    Sample sample(Lanes u) const {
        if (!any(share_ > 0)) {
            return {span_.near + flight_.sample(u), flight_.peak() - sigma_ * u};
        }
        const auto [cosine, sine] = on_circle(angle_ * u / (share_ * (2 * pi)));
        const Lanes step =
            min(select(u < share_, abs(squared_ * sine / (miss_ * cosine + closest_ * sine)),
                       flight_.sample(min((u - share_) / (1 - share_), 1 - 0x1p-24))),
                span_.length());
        const Lanes by_angle = select(
            share_ > 0, share_ * miss_ / (angle_ * (square(miss_) + square(step - closest_))), 0);
        return {span_.near + step, by_angle + (1 - share_) * flight_.density(step)};
    }

private:
    Span<Lanes> span_;
    Lanes sigma_;
    FreeFlight<Lanes> flight_;
    Lanes squared_, closest_, miss_, angle_, share_;
};

}  // namespace coarea::light
