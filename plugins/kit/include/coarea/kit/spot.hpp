// A spot light's cone, in lanes.
#pragma once

#include <coarea/kit/lanes.hpp>
#include <coarea/scene/light.hpp>

namespace coarea {

class Spot {
public:
    explicit Spot(const Light& light)
        : is_spot_(light.type == Light::Type::spot),
          axis_(light.axis.as<float>()),
          outer_(static_cast<float>(light.outer)),
          steepness_(static_cast<float>(1 / max(light.outer - light.inner, 1e-30))),
          cosine_(static_cast<float>(std::cos(light.outer) - 2e-6)) {}

    explicit operator bool() const { return is_spot_; }

    // As Light::falloff(). The angle comes from its sine too, or a narrow cone would be rounded.
    [[gnu::noinline]] Lanes falloff(Vec3Lanes direction) const {
        const Lanes angle = atan2(length(cross(axis_, direction)) + 1e-20F, dot(axis_, direction));
        return min(max((outer_ - angle) * steepness_, 0), 1);
    }

    // A stretch that holds all the lit points of a line. It is measured along `direction` from
    // the closest point, which is at `offset` from the light, and at the distance `miss`.
    Span<Lanes> lit(const Vec3Lanes& offset, Lanes miss, const Vec3Lanes& direction) const {
        if (cosine_ <= 0) return {-infinity, infinity};  // the cone is not convex
        // At the angle t from the closest point, the cosine with the axis is a cos t + b sin t.
        const Lanes a = dot(axis_, offset) / miss, b = dot(axis_, direction);
        const Lanes width_squared = a * a + b * b - square(cosine_);
        const Lanes width = sqrt(max(width_squared, 0));
        const auto edge = [&](float side) {
            const Lanes ahead = a * cosine_ - side * b * width;
            return select(ahead > 0, miss * (b * cosine_ + side * a * width) / ahead,
                          side * infinity);
        };
        const Mask meets = width_squared > 0 && a * cosine_ + abs(b) * width > 0;
        return {select(meets, edge(-1), 0), select(meets, edge(1), 0)};
    }

private:
    bool is_spot_;
    Vec3f axis_;
    float outer_, steepness_;
    float cosine_;  // of a cone that is wider by more than rounding
};

}  // namespace coarea
