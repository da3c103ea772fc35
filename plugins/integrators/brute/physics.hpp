// What brute knows of light, written from the definitions. The scene library has the same
// functions; they are repeated on purpose, since a mistake in shared code cancels in a ratio.
#pragma once

#include <coarea/scene/medium.hpp>

#include <algorithm>
#include <complex>
#include <cstdint>

namespace coarea::brute {

// O'Neill's PCG, in its RXS-M-XS form with 64 bits of state and output.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    double operator()() {  // strictly between 0 and 1
        state_ = state_ * 6364136223846793005 + 1442695040888963407;
        const std::uint64_t word = (state_ >> ((state_ >> 59) + 5) ^ state_) * 0xaef17502108ef2d9;
        return (static_cast<double>((word >> 43 ^ word) >> 12) + 0.5) * 0x1p-52;
    }

private:
    std::uint64_t state_;
};

// Uniform over the sphere, by Marsaglia's method.
inline Vec3 any_direction(Random& random) {
    for (;;) {
        const double a = 2 * random() - 1, b = 2 * random() - 1, s = a * a + b * b;
        if (s < 1) return {2 * a * sqrt(1 - s), 2 * b * sqrt(1 - s), 1 - 2 * s};
    }
}

// Lambert's law: a uniform point on a sphere that rests on the surface is seen cosine-weighted.
inline Vec3 diffuse_direction(const Vec3& normal, Random& random) {
    return normalize(normal + any_direction(random));
}

// Henyey-Greenstein's density is (1 - g^2) / (4 pi |w - g travel|^3), the Poisson kernel of the
// unit ball. Of the two ends of a uniformly turned chord through the point g travel, it is the
// density of the end that is picked in proportion to the other end's distance.
inline Vec3 scattered_direction(const Vec3& travel, double g, Random& random) {
    const Vec3 pole = travel * g, chord = any_direction(random);
    const double middle = -dot(pole, chord), half = sqrt(middle * middle + 1 - g * g);
    const double ahead = middle + half, behind = middle - half;
    return normalize(pole + chord * (random() * 2 * half < -behind ? ahead : behind));
}

inline double phase_density(double g, double cosine) {  // per steradian
    return (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5));
}

// Snell's and Fresnel's laws, for a ray that goes from index n1 toward index n2.
struct Boundary {
    double reflectance = 1;
    Vec3 refracted;

    // `normal` faces the arriving ray.
    Boundary(const Vec3& travel, const Vec3& normal, double n1, double n2) {
        const double cos1 = -dot(travel, normal);
        const Vec3 sideways = (travel + normal * cos1) * (n1 / n2);  // its length is the sine
        if (dot(sideways, sideways) >= 1) return;
        const double cos2 = sqrt(1 - dot(sideways, sideways));
        reflectance = (square((n1 * cos1 - n2 * cos2) / (n1 * cos1 + n2 * cos2)) +
                       square((n1 * cos2 - n2 * cos1) / (n1 * cos2 + n2 * cos1))) /
                      2;
        refracted = normalize(sideways - normal * cos2);
    }
};

inline Vec3 mirrored(const Vec3& travel, const Vec3& normal) {
    return normalize(travel - normal * (2 * dot(travel, normal)));
}

// Fresnel's equations hold for a complex index as they stand.
inline double metal_reflectance(double cosine, std::complex<double> index) {
    const std::complex<double> squared = index * index;
    const std::complex<double> root = std::sqrt(squared - (1 - cosine * cosine));
    return (std::norm((cosine - root) / (cosine + root)) +
            std::norm((squared * cosine - root) / (squared * cosine + root))) /
           2;
}

// A facet's normal h, with density D(h) n.h per steradian. GGX's slopes are alpha times those of
// Lambert's law.
inline Vec3 any_facet(const Vec3& normal, double alpha, Random& random) {
    const Vec3 lambert = diffuse_direction(normal, random), up = normal * dot(lambert, normal);
    return normalize(up + (lambert - up) * alpha);
}

// Smith's G1, for a direction that points away from the surface, on either side.
inline double unmasked(const Vec3& direction, const Vec3& normal, const Vec3& facet, double alpha) {
    const double cosine = dot(direction, normal);
    if (dot(direction, facet) * cosine <= 0) return 0;
    return 2 / (1 + sqrt(1 + square(alpha) * (1 / square(cosine) - 1)));
}

// The part of a stretch of a ray that lies in a box. It is empty unless near < far.
inline Span<double> within(const Box& box, const Ray& ray, Span<double> span) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const double low = box.low.*axis - ray.origin.*axis;
        const double high = box.high.*axis - ray.origin.*axis;
        const double step = ray.direction.*axis;
        if (step != 0) {
            span.near = std::max(span.near, (step > 0 ? low : high) / step);
            span.far = std::min(span.far, (step > 0 ? high : low) / step);
        } else if (low > 0 || high < 0) {
            return {};
        }
    }
    return span;
}

// Beer's law.
inline Rgb attenuation(const Rgb& extinction, double distance) {
    const auto of = [distance](double sigma) { return sigma > 0 ? exp(-sigma * distance) : 1; };
    return {of(extinction.r), of(extinction.g), of(extinction.b)};
}

}  // namespace coarea::brute
