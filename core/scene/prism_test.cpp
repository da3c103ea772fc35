#include <coarea/scene/scene.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace coarea;

namespace {

Node room(const std::string& shapes, const std::string& light = "[0, 20, 0]") {
    return parse_yaml(fmt::format(R"({{
        camera: {{position: [0, 0, 40], look_at: [0, 0, 0], fov: 40, resolution: [8, 6]}},
        medium: {{sigma_s: 1}},
        materials: {{glass: {{type: dielectric, ior: 1.5}}, clay: {{type: diffuse, albedo: 1}},
                    flint: {{type: dielectric, ior: 1.6, abbe: 30}},
                    crown: {{type: dielectric, cauchy: [1.5, 0.004]}}}},
        shapes: [{}], lights: [{{type: point, position: {}, intensity: 1}}]}})",
                                  shapes, light),
                      "the test");
}

std::string wedge(const char* corner = "[0, 0, 0]", const char* material = "glass") {
    return fmt::format(
        "{{type: prism, corner: {}, u: [1, 0, 0], v: [0, 1, 0], w: [0, 0, 1], material: {}}},",
        corner, material);
}

std::string ball(const char* center, double radius, const char* material = "glass") {
    return fmt::format("{{type: sphere, center: {}, radius: {}, material: {}}},", center, radius,
                       material);
}

std::string floor_at(double height) {
    return fmt::format(
        "{{type: quad, corner: [-3, {}, -3], u: [6, 0, 0], v: [0, 0, 6], material: clay}},",
        height);
}

}  // namespace

TEST_CASE("no ray leaves a prism unseen, even through an edge or a corner") {
    std::string shapes =
        "{type: prism, corner: [0.1, 0.2, 0.3], u: [1, 0.3, 0.1], v: [0.2, 0.9, -0.1], "
        "w: [0.3, 0.1, -1.7], material: glass},";
    SUBCASE("alone") {}
    SUBCASE("in a hierarchy") {
        for (int i = 0; i < 20; ++i) shapes += ball("[9, 9, 9]", 1, "clay");
    }
    const Scene scene(room(shapes));
    const Prism& prism = scene.prisms().front();
    std::mt19937 random(1);
    const auto u = [&random] { return std::uniform_real_distribution(0.0, 1.0)(random); };
    for (int i = 0; i < 3000; ++i) {
        const Vec3 inside = prism.faces[0].at(u() / 2, u() / 2) + prism.faces[2].v * u();
        REQUIRE(scene.glass_at(inside) == 0);
        const Vec3 edge = prism.faces[i % 5].at(i % 3 == 0 ? 1 : u(), 0);
        const Ray ray{{inside, no_surface, 0}, normalize(edge - inside)};
        const Hit hit = scene.intersect(ray).value_or(Hit{infinity});
        REQUIRE(hit.distance == doctest::Approx(length(edge - inside)));
        REQUIRE(dot(hit.normal, ray.direction) > 0);
        REQUIRE(scene.intersect({hit.position, reflect(ray.direction, hit.normal)}));
    }
}

TEST_CASE("a prism is convex, and its faces share their events") {
    const Scene scene(room(wedge()));
    CHECK(scene.paths("L S+ V E").digest() == scene.paths("P (R | T R* T) V E").digest());
    CHECK(scene.paths("L T T V E").digest() == scene.paths("P T<shapes.0>{2} V E").digest());
    CHECK(Scene(room(wedge(), "[0.2, 0.2, 0.5]")).paths("L .* V E").example() == "P T V E");
    CHECK(Scene(room(wedge(), "[0.6, 0.6, 0.5]")).paths("L T V E").empty());
}

TEST_CASE("a floor is seen from within a prism that stands on it") {
    const Scene standing(room(floor_at(0) + wedge()));
    CHECK_FALSE(standing.paths("L T D T V E").empty());
    const Ray down{{{0.2, 0.2, 0.5}, no_surface, 0}, {0, -1, 0}};
    const Point under = standing.intersect(down).value_or(Hit{}).position;
    CHECK(under.surface == 0);
    CHECK(standing.intersect({under, {0, 1, 0}}).value_or(Hit{}).distance == doctest::Approx(0.8));
    CHECK(Scene(room(floor_at(-0.01) + wedge())).paths("L T D T V E").empty());
}

TEST_CASE("glass overlaps where it shares a volume or an area") {
    const auto overlaps = [](const std::string& other) {
        return Scene(room(wedge() + other)).features().contains("overlapping glass");
    };
    for (const std::string& other :
         {wedge(), wedge("[0.4, 0.4, 0.5]"), wedge("[0, 0, 1]"), ball("[0.2, 0.2, 0.5]", 0.1),
          ball("[0, 0, 0]", 5), ball("[0.7, 0.7, 0.5]", 0.3)}) {
        CHECK_MESSAGE(overlaps(other), other);
    }
    for (const std::string& other : {wedge("[1, 0, 0]"), wedge("[0.6, 0.6, 0]"),
                                     wedge("[0, 0, 1.01]"), ball("[0.7, 0.7, 0.5]", 0.25)}) {
        CHECK_MESSAGE(!overlaps(other), other);
    }
}

TEST_CASE("an Abbe number and Cauchy's terms give their indices, and survive being resolved") {
    const Scene given(room(wedge("[0, 0, 0]", "flint") + ball("[5, 0, 0]", 1, "crown")));
    const Scene scene(given.resolved());
    CHECK(differences(scene.resolved(), given.resolved()).empty());
    const Material &flint = scene.surfaces()[0].material, &crown = scene.surfaces()[5].material;
    CHECK(flint.ior_at({}) == 1.6);
    CHECK(0.6 / (flint.ior_at({486.13}) - flint.ior_at({656.27})) == doctest::Approx(30));
    CHECK(crown.ior_at({400}) == doctest::Approx(1.5 + 0.004 / 0.16));
    CHECK(scene.features().contains("dispersion"));
    CHECK_FALSE(Scene(room(wedge())).features().contains("dispersion"));
}
