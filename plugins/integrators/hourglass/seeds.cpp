#include "seeds.hpp"

namespace coarea {
namespace {

// The least and greatest cosine of the angles between `low` and `high`.
std::pair<double, double> cosines_between(double low, double high) {
    const auto holds = [&](double angle) {
        return std::floor((high - angle) / (2 * pi)) > std::floor((low - angle) / (2 * pi));
    };
    const double a = std::cos(low), b = std::cos(high);
    return {holds(pi) ? -1 : min(a, b), holds(0) ? 1 : max(a, b)};
}

}  // namespace

LightRay::LightRay(double distance, double radius, double incidence) {
    const double sine = std::sin(incidence), cosine = std::cos(incidence);
    const double sin_polar = radius * sine / distance, cos_polar = sqrt(1 - square(sin_polar));
    polar = std::asin(sin_polar);
    length = distance * cos_polar - radius * cosine;
    solid_angle = square(radius / distance) * sine * cosine / cos_polar;
}

Seed seed_at_light(const Light& light, const Vec3& origin, const Sphere& ball, double incidence) {
    const LightRay ray(length(ball.center - origin), ball.radius, incidence);
    return {normalize(ball.center - origin), ray.polar, ray.length,
            light.peak_intensity() * ray.solid_angle};
}

Seed seed_on_ball(const Light& light, const Sphere& ball, const BallRay& ray, std::int64_t chords,
                  double u, double v) {
    const double heading = ray.heading - ray.exit_normal(chords);
    const double sine = std::sin(ray.incidence), cosine = std::cos(ray.incidence);
    const Sphere bounds = light.bounds();
    const double distance = length(bounds.center - ball.center);

    // The zone of normals, by their cosine with the direction to the light.
    Vec3 pole{0, 0, 1};
    std::pair<double, double> zone{-1, 1};
    if (distance > ball.radius + bounds.radius) {
        const auto angle = [&](double miss) {
            return pi + heading - std::asin((ball.radius * sine + miss) / distance);
        };
        pole = normalize(bounds.center - ball.center);
        zone = cosines_between(angle(bounds.radius), angle(-bounds.radius));
    }
    const double height = zone.second - zone.first;
    const double area = 2 * pi * square(ball.radius) * height;
    return {direction_about(pole, zone.first + u * height, v), heading, 0,
            light.emission * (area * sine * cosine)};
}

}  // namespace coarea
