#include "truth.hpp"

#include <doctest/doctest.h>

namespace coarea::analytic {
namespace {

constexpr double thin = 1e-9;
const Fog haze{Rgb::grey(thin), {}, 0, 1, 4};
const Lens ray{true, 1e-5};

TEST_CASE("airlight in thin isotropic fog is the angle that the ray subtends at the lamp") {
    const double height = 1.5, angle = std::atan(1 / height) + std::atan(2 / height);
    const Quadrature found = airlight(ray, haze, {Rgb::grey(1), {0, height, -2}}, {});
    CHECK(found.value.g / thin == doctest::Approx(angle / (4 * pi * height)).epsilon(1e-7));
    CHECK(found.error < 1e-7);
}

TEST_CASE("a small quad's airlight has the emitter's cosine") {
    const double height = 1.5, side = 1e-3;
    const Lamp quad{Rgb::grey(1 / square(side)), {0, height, -2}, {side, 0, 0}, {0, 0, side}};
    const double sines = 1 / std::hypot(1, height) + 2 / std::hypot(2, height);
    CHECK(airlight(ray, haze, quad, {}).value.g / thin ==
          doctest::Approx(sines / (4 * pi * height)).epsilon(1e-6));
}

TEST_CASE("the quadrature owns up to a lamp that is too near the ray") {
    CHECK(airlight(ray, haze, {Rgb::grey(1), {0, 0.01, -2}}, {}).error > 0.01);
}

TEST_CASE("a quad seen directly counts by its image's area, and only from the front") {
    const Lens lens{false, 1};
    const Vec3 center{0, 0, -2}, right{2, 0, 0}, up{0, 1, 0};
    CHECK(seen_directly(lens, {Rgb::grey(8), center, right, up}).r == doctest::Approx(1));
    CHECK(seen_directly(lens, {Rgb::grey(8), center, up, right}).r == 0);
}

}  // namespace
}  // namespace coarea::analytic
