#include "truth.hpp"

#include <boost/math/quadrature/gauss.hpp>

namespace coarea::analytic {
namespace {

// The mean of f over (0, 1), by Gauss-Legendre.
template <unsigned Points, class Function>
Rgb average(const Function& f) {
    using Rule = boost::math::quadrature::gauss<double, Points>;
    Rgb sum;
    for (std::size_t i = 0; i < Rule::abscissa().size(); ++i) {
        const double x = Rule::abscissa()[i] / 2;
        sum += (x == 0 ? f(0.5) : f(0.5 - x) + f(0.5 + x)) * (Rule::weights()[i] / 2);
    }
    return sum;
}

template <unsigned Points, class Function>
Rgb average_over_square(const Function& f) {
    return average<Points>(
        [&](double a) { return average<Points>([&](double b) { return f(a, b); }); });
}

Rgb beer(const Fog& fog, double distance) {
    const Rgb depth = (fog.sigma_s + fog.sigma_a) * distance;
    return {exp(-depth.r), exp(-depth.g), exp(-depth.b)};
}

// Radiance scattered at x toward the eye, per unit length, by a point of unit intensity at `from`.
Rgb in_scatter(const Fog& fog, const Vec3& from, const Vec3& x, const Vec3& to_eye) {
    const double r = length(x - from), cosine = dot(x - from, to_eye) / r;
    const double base = 1 + fog.g * fog.g - 2 * fog.g * cosine;
    const double phase = (1 - fog.g * fog.g) / (4 * pi * base * sqrt(base));
    const double entry = std::clamp(from.z, -fog.far, -fog.near);
    const double in_fog = entry == from.z ? r : r * (x.z - entry) / (x.z - from.z);
    return fog.sigma_s * beer(fog, in_fog) * (phase / (r * r));
}

template <unsigned AcrossLamp>
Rgb in_scatter(const Fog& fog, const Lamp& lamp, const Vec3& x, const Vec3& to_eye) {
    if (lamp.is_point()) return lamp.emission * in_scatter(fog, lamp.center, x, to_eye);
    const Vec3 area = cross(lamp.u, lamp.v);
    return lamp.emission * average_over_square<AcrossLamp>([&](double a, double b) {
               const Vec3 from = lamp.center + lamp.u * (a - 0.5) + lamp.v * (b - 0.5);
               return in_scatter(fog, from, x, to_eye) * dot(area, normalize(x - from));
           });
}

template <unsigned AcrossPixel, unsigned AlongRay, unsigned AcrossLamp>
Rgb airlight_by(const Lens& lens, const Fog& fog, const Lamp& lamp, Pixel pixel) {
    return average_over_square<AcrossPixel>([&](double a, double b) {
        const Vec3 up{0, 1, 0}, right = cross(lens.gaze, up);
        const Vec3 film = (right * (2 * (pixel.x + a) / lens.pixels - 1) +
                           up * (1 - 2 * (pixel.y + b) / lens.pixels)) *
                          lens.half_width;
        const Vec3 origin = lens.orthographic ? film : Vec3{};
        const Vec3 direction = normalize(lens.gaze + film - origin);
        const auto distance_to = [&](double depth) { return (depth + origin.z) / -direction.z; };
        const double start = max(distance_to(fog.near), 0);
        // s = w / (1 - w) takes a finite range of w to the ray's length, which may be infinite.
        const double range = 1 - 1 / (1 + distance_to(fog.far) - start);
        return average<AlongRay>([&](double u) {
            const double w = u * range, s = w / (1 - w);
            const Vec3 x = origin + direction * (start + s);
            return beer(fog, s) * in_scatter<AcrossLamp>(fog, lamp, x, -direction) *
                   (range / square(1 - w));
        });
    });
}

}  // namespace

Quadrature airlight(const Lens& lens, const Fog& fog, const Lamp& lamp, Pixel pixel) {
    const Rgb rough = airlight_by<5, 20, 10>(lens, fog, lamp, pixel);
    const Rgb fine = airlight_by<7, 30, 15>(lens, fog, lamp, pixel);
    double error = 0;
    for (int c = 0; c < 3; ++c) error = max(error, abs(rough[c] / fine[c] - 1));
    return {fine, error};
}

// Radiance is the same from every angle, so only the area of the quad's image counts. That is
// half the cross product of its diagonals, and is negative for a quad seen from behind.
Rgb seen_directly(const Lens& lens, const Lamp& lamp) {
    const auto image = [&](double a, double b) {
        const Vec3 corner = lamp.center + lamp.u * a + lamp.v * b;
        return lens.orthographic ? corner : corner * (-1 / corner.z);
    };
    const double area =
        cross(image(0.5, 0.5) - image(-0.5, -0.5), image(-0.5, 0.5) - image(0.5, -0.5)).z / 2;
    return lamp.emission * (max(area, 0) / square(2 * lens.half_width));
}

Rgb transmittance(const Fog& fog) { return beer(fog, fog.far - fog.near); }

}  // namespace coarea::analytic
