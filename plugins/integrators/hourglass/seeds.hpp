// The three ways to place a sheet's axis, given a ray's incidence on the ball. The weights are
// derived in docs/hourglass.md.
#pragma once

#include "ball_ray.hpp"

namespace coarea {

enum class Seeding : std::uint8_t { light, entry, exit };

// A ray from a point at `distance` from the centre. It leaves at the angle `polar` from the axis.
struct LightRay {
    LightRay(double distance, double radius, double incidence);

    double polar;
    double length;       // up to the ball
    double solid_angle;  // per radian of incidence and of azimuth
};

struct Seed {
    Vec3 axis;         // through the ball's centre
    double heading;    // of the ray that arrives
    double first_leg;  // its length, or 0 if it is to be traced back from each crossing
    Rgb power;         // per radian of incidence and of azimuth, over the density of the axis
};

// The axis runs from a point of the light, which is outside the ball.
Seed seed_at_light(const Light& light, const Vec3& origin, const Sphere& ball, double incidence);

// The axis is the normal at which the ray ends its first `chords` chords. It is drawn by `u` and
// `v`, evenly among those from which the ray, at some azimuth, leads back to the light's bounds.
Seed seed_on_ball(const Light& light, const Sphere& ball, const BallRay& ray, std::int64_t chords,
                  double u, double v);

}  // namespace coarea
