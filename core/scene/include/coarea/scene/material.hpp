#pragma once

#include <coarea/part.hpp>
#include <coarea/scene/wavelength.hpp>

#include <cstdint>

namespace coarea {

// What happens at a smooth boundary. `eta` is the far index over the near one.
struct Fresnel {
    double reflectance;  // unpolarised; 1 beyond the critical angle
    double cos_transmitted;

    static Fresnel at(double cos_incident, double eta) {
        COAREA_PART("fresnel");
        const double cos_squared = (eta * eta - 1 + square(cos_incident)) / (eta * eta);
        if (cos_squared <= 0) return {1, 0};
        const double cos_t = sqrt(cos_squared);
        const double s = (cos_incident - eta * cos_t) / (cos_incident + eta * cos_t);
        const double p = (eta * cos_incident - cos_t) / (eta * cos_incident + cos_t);
        return {(s * s + p * p) / 2, cos_t};
    }
};

inline Vec3 reflect(const Vec3& travel, const Vec3& normal) {
    return normalize(travel - normal * (2 * dot(travel, normal)));
}

// `normal` faces the arriving ray.
inline Vec3 refract(const Vec3& travel, const Vec3& normal, double eta, double cos_transmitted) {
    const Vec3 tangential = travel - normal * dot(travel, normal);
    return normalize(tangential * (1 / eta) - normal * cos_transmitted);
}

// A direction whose density per steradian is its cosine with `normal`, over pi.
inline Vec3 sample_cosine(const Vec3& normal, double u, double turn) {
    return direction_about(normal, sqrt(u), turn);
}

struct Material {
    enum class Type : std::uint8_t { diffuse, mirror, dielectric };

    Type type = Type::diffuse;
    Rgb color;            // albedo or reflectance; white for a dielectric
    double ior = 1;       // at the reference wavelength
    double cauchy_b = 0;  // the index's term in 1 / wavelength^2, in square micrometres

    bool disperses() const { return cauchy_b != 0; }
    double ior_at(const Wavelength& wavelength) const {
        return ior + cauchy_b * 1e6 *
                         (1 / square(wavelength.nanometres) - 1 / square(Wavelength::reference));
    }

    bool is_glass() const { return type == Type::dielectric; }
    bool is_specular() const { return type != Type::diffuse; }
    bool is_black() const { return color.peak() == 0; }

    // The non-specular part. Both directions point away from the surface, which is two-sided.
    Rgb value(const Vec3& normal, const Vec3& a, const Vec3& b) const {
        COAREA_PART("material");
        return !is_specular() && dot(normal, a) * dot(normal, b) > 0 ? color / pi : Rgb{};
    }
    Vec3 sample(const Vec3& normal, const Vec3& a, double u, double turn) const {
        return sample_cosine(dot(normal, a) > 0 ? normal : -normal, u, turn);
    }
    double density(const Vec3& normal, const Vec3& a, const Vec3& b) const {  // per steradian
        return dot(normal, a) * dot(normal, b) > 0 ? abs(dot(normal, b)) / pi : 0;
    }
};

}  // namespace coarea
