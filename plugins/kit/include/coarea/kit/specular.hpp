// The ways on from a mirror or a glass surface. They are the same from the light and from the eye.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

struct SpecularBranch {
    Ray ray;
    Rgb share;  // of the power; black if the branch does not exist
    Symbol event = 0;
    double eta = 1;  // the index beyond over the index before
};

inline std::array<SpecularBranch, 2> specular_branches(const Hit& hit, const Vec3& travel,
                                                       const Wavelength& wavelength) {
    COAREA_PART("specular branches");
    const Surface& surface = *hit.surface;
    const Ray reflected{hit.position, reflect(travel, hit.normal)};
    if (!surface.material.is_glass())
        return {{{reflected, surface.material.color, surface.reflection}}};

    const double ior = surface.material.ior_at(wavelength);
    const bool entering = !hit.position.in_glass();
    const double eta = entering ? ior : 1 / ior;
    const Fresnel fresnel = Fresnel::at(abs(dot(travel, hit.normal)), eta);
    Ray refracted{hit.position, refract(travel, entering ? hit.normal : -hit.normal, eta,
                                        fresnel.cos_transmitted)};
    refracted.origin.glass = hit.beyond;
    return {{{reflected, Rgb::grey(fresnel.reflectance), surface.reflection},
             {refracted, Rgb::grey(1 - fresnel.reflectance), surface.refraction, eta}}};
}

// The chance that a path of some strength goes on. Beyond a great depth it also falls as
// (n / (n + 1))^2, which ends paths in lossless scenes and keeps their mean length finite.
inline double survival(double strength, std::int64_t depth) {
    const auto n = static_cast<double>(depth);
    return min(1, strength) * (depth > 10'000 ? square(n / (n + 1)) : 1);
}

}  // namespace coarea
