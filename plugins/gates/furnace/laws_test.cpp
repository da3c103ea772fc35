#include "laws.hpp"

#include <coarea/scene/material.hpp>
#include <coarea/scene/medium.hpp>

#include <doctest/doctest.h>

#include "materials.hpp"

namespace coarea::furnace {
namespace {

const Vec3 up{0, 0, 1};

Rgb white(const Vec3& a, const Vec3& b) { return Rgb::grey(a.z * b.z > 0 ? 1 / pi : 0); }

TEST_CASE("a cosine folded into a material breaks reciprocity") {
    CHECK(asymmetry(white) == 0);
    CHECK(asymmetry([](const Vec3& a, const Vec3& b) { return white(a, b) * abs(b.z); }) > 0.9);
}

TEST_CASE("a material that gains energy in one channel at grazing angles is found") {
    CHECK(greatest_albedo(white) == doctest::Approx(1).epsilon(1e-12));
    const auto glowing = [](const Vec3& a, const Vec3& b) {
        return white(a, b) * Rgb{1, 1, a.z < 0.05 ? 1.01 : 1};
    };
    CHECK(greatest_albedo(glowing) == doctest::Approx(1.01));
    CHECK(std::isnan(greatest_albedo([](const Vec3&, const Vec3&) { return Rgb{NAN, 0, 0}; })));
}

TEST_CASE("directions are held to their density") {
    const auto fit = [](double sampled, double stated, double scale) {
        return direction_fit(
            [&](double u, double v) { return Medium{.g = sampled}.sample_phase(up, u, v); },
            [&](const Vec3& w) { return scale * henyey_greenstein(stated, w.z); });
    };
    CHECK(fit(0.6, 0.6, 1) > 1e-3);
    CHECK(fit(0.6, 0.57, 1) < 1e-9);
    CHECK(fit(0.6, 0.6, 1.1) < 1e-9);
    CHECK(direction_fit([](double u, double v) { return sample_cosine(-up, u, v); },
                        [](const Vec3& w) { return max(w.z, 0) / pi; }) == 0);
}

Sides rough_glass(double roughness, double above, double below) {
    return [=](const Vec3& back) {
        return Material{Material::Type::dielectric, Rgb::grey(1), 1.5, 0, roughness}.bsdf(
            up, back, back.z > 0 ? above : below);
    };
}

TEST_CASE("glass must have the same two indices from both sides") {
    CHECK(asymmetry_of(rough_glass(0.3, 1.5, 1 / 1.5)) < 1e-9);
    CHECK(asymmetry_of(rough_glass(0.3, 1.5, 1.5)) > 0.5);
}

TEST_CASE("the quadrature resolves the narrowest lobe") {
    const Sides polished = rough_glass(0.001, 1.5, 1 / 1.5);
    CHECK(greatest_albedo_of(polished) == doctest::Approx(1).epsilon(2e-5));
    CHECK(greatest_albedo_of([&](const Vec3& back) {
              Bsdf glowing = polished(back);
              glowing.color.g = back.z < 0 ? 1.001 : 1;
              return glowing;
          }) > 1.0009);
}

TEST_CASE("distances are held to their density") {
    const auto fit = [](double sigma, double length) {
        return distance_fit([&](double u) { return FreeFlight(sigma, length).sample(u); },
                            [](double t) { return FreeFlight(1.0, 3.0).density(t); }, 3);
    };
    CHECK(fit(1, 3) > 1e-3);
    CHECK(fit(1.1, 3) < 1e-9);
    CHECK(fit(1, 3.1) == 0);
}

}  // namespace
}  // namespace coarea::furnace
