#include <coarea/scene/scene.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace coarea;

namespace {

Node room(const std::string& shapes, const std::string& light = "[0, 2, 0]") {
    return parse_yaml(fmt::format(R"({{
        camera: {{position: [0, 0, 4], look_at: [0, 0, 0], fov: 40, resolution: [8, 6]}},
        medium: {{sigma_s: 1}},
        materials: {{glass: {{type: dielectric, ior: 1.5}}, black: {{type: diffuse, albedo: 0}}}},
        shapes: [{}], lights: [{{type: point, position: {}, intensity: 1}}]}})",
                                  shapes, light),
                      "the test");
}

constexpr const char* ball = "{type: sphere, center: [0, 0, 0], radius: 0.5, material: glass}";

}  // namespace

TEST_CASE("a scene can only produce some paths") {
    const Scene scene(room(ball));
    for (const char* impossible : {"L R R V E", "L T V T V E", "L S* E", "L D E", "A V E"}) {
        CHECK(scene.paths(impossible).empty());
    }
    CHECK(scene.paths("L S+ V E").digest() == scene.paths("P (R | T R* T) V E").digest());
    CHECK(Scene(room(ball, "[0, 0.1, 0]")).paths("L .* V E").example() == "P T V E");
}

TEST_CASE("the hierarchy finds the same hits as testing every shape") {
    std::mt19937 random(1);
    const auto u = [&random] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
    std::string shapes;
    for (int i = 0; i < 100; ++i) {
        shapes += fmt::format(
            "{{type: sphere, center: [{}, {}, {}], radius: 0.1, material: black}},", u(), u(), u());
    }
    const Scene scene(room(shapes));
    int hits = 0;
    for (int i = 0; i < 2000; ++i) {
        const Vec3 origin = Vec3{u(), u(), u()} * (i % 2 == 0 ? 1.0 : 1e4);
        const Ray ray{{origin}, normalize(Vec3{u(), u(), u()} - origin)};
        double nearest = infinity;
        for (const Surface& surface : scene.surfaces()) {
            nearest = std::get<Sphere>(surface.shape)
                          .distance<double>(origin, ray.direction, nearest, false);
        }
        const auto hit = scene.intersect(ray);
        REQUIRE((hit ? hit->distance : infinity) == nearest);
        hits += hit ? 1 : 0;
    }
    CHECK(hits > 500);
}

TEST_CASE("a point is seen in the pixel whose ray passes through it, with row 0 at the top") {
    const Scene scene(room(""));
    CHECK(scene.camera().view(scene.camera().ray(6.5, 1.5).at(3))->pixel == Pixel{6, 1});
    CHECK(scene.camera().view({0.1, 0.1, 0})->pixel == Pixel{4, 2});
    CHECK_FALSE(scene.camera().view({0, 0, 5}));
}
