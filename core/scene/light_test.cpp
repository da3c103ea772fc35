#include <coarea/scene/light.hpp>

#include <doctest/doctest.h>

#include "testing.hpp"

namespace coarea::testing {
namespace {

constexpr int samples = 200'000;

Light of_type(Light::Type type) {
    return {.position = {{0.2, 2, -0.1}}, .emission = Rgb::grey(3), .type = type, .radius = 0.7};
}

Light cube_light() {
    Light light = of_type(Light::Type::mesh);
    const Affine placement{{{0.5, 0, 0}, {0, 0.2, 0}, {0, 0, -0.8}}, light.position};
    light.mesh = std::make_shared<Mesh>(cube(), placement, Vec3{}, Mesh::Normals::none, false);
    auto areas = std::make_shared<Distribution>();
    for (int t = 0; t < 12; ++t) areas->add(length(light.mesh->doubled_area(t)));
    light.triangles = areas;
    return light;
}

Light sky() {
    Random random;
    Image picture{5, 3, {}};
    for (int i = 0; i < 15; ++i) picture.pixels.push_back(Rgb::grey(random.next()).as<float>());
    Light light = of_type(Light::Type::environment);
    light.environment = std::make_shared<Environment>(picture, basis_about(random.direction()));
    return light;
}

TEST_CASE("a sphere and a cube give the irradiance of their closed forms, at the stated density") {
    const Light ball = of_type(Light::Type::sphere), block = cube_light();
    const Vec3 from{0.2, 0, -0.1};
    // Below a corner of a parallel rectangle, whose sides are given over its height.
    const auto corner = [](double a, double b) {
        return a / std::hypot(1, a) * std::atan(b / std::hypot(1, a)) / 2;
    };
    const double a = 0.5 / 1.8, b = 0.8 / 1.8;
    for (const auto& [light, truth] : {std::pair{&ball, 3 * pi * square(0.7 / 2)},
                                       {&block, 12 * (corner(a, b) + corner(b, a))}}) {
        Random random;
        double sum = 0, gap = 0;
        for (int i = 0; i < samples; ++i) {
            const double u = random.next();
            const LightSample sample = light->sample_from(from, u, random.next());
            if (sample.weight.g == 0) continue;
            sum += sample.weight.g * sample.direction.y;
            gap += abs(light->density_from(from, sample.position, sample.normal) / sample.density -
                       1) +
                   length(normalize(sample.position - from) - sample.direction);
        }
        CHECK(sum / samples / truth == doctest::Approx(1).epsilon(0.005));
        CHECK(gap / samples < 1e-9);
    }
}

TEST_CASE("a light's rays carry its power, and have the stated densities") {
    Light spot = of_type(Light::Type::spot), sun = of_type(Light::Type::directional);
    spot.axis = sun.axis = normalize(Vec3{1, -2, 1});
    spot.inner = 0.3;
    spot.outer = 1.9;
    for (const Light& light : {of_type(Light::Type::point), of_type(Light::Type::sphere), spot, sun,
                               cube_light(), sky()}) {
        Random random;
        double sum = 0, gap = 0;
        for (int i = 0; i < samples; ++i) {
            const std::array u{random.next(), random.next(), random.next(), random.next()};
            const Emission emission = light.emit(u[0], u[1], u[2], u[3]);
            const auto [area, angle] =
                light.emission_densities(emission.ray.direction, emission.axis);
            sum += emission.weight.g;
            gap += abs(area * angle / (emission.position_density * emission.direction_density) - 1);
        }
        CHECK(sum / samples / light.power().g == doctest::Approx(1).epsilon(0.005));
        CHECK(gap / samples < 1e-9);
    }
}

TEST_CASE("an environment's directions follow their density") {
    const Light light = sky();
    Random random;
    Vec3 drawn, stated;
    for (int i = 0; i < samples; ++i) {
        const Vec3 even = random.direction();
        const double u = random.next();
        drawn = drawn + light.environment->sample(u, random.next()).direction;
        stated = stated + even * (4 * pi * light.environment->toward(even).density);
    }
    CHECK(length(drawn) / samples > 0.05);
    CHECK(length(drawn - stated) / samples < 0.01);
}

}  // namespace
}  // namespace coarea::testing
