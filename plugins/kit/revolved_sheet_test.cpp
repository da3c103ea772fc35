#include <coarea/kit/revolved_sheet.hpp>

#include <doctest/doctest.h>

#include <random>

using namespace coarea;

namespace {

const Vec3 eye{0.4, 0.7, 3}, axis = normalize(Vec3{1, -0.3, 0.1});

Node empty_scene() {
    return parse_yaml(
        "{camera: {position: [0.4, 0.7, 3], look_at: [0, 0, 0], fov: 40, "
        "resolution: [1, 1]}, lights: []}",
        "the test");
}

Vec3 swept(Meridian start, Meridian direction, double azimuth, double travel) {
    const double r = start.r + travel * direction.r;
    return basis_about(axis).to_world(
        Vec3{r * std::cos(azimuth), r * std::sin(azimuth), start.z + travel * direction.z});
}

// The discriminant of the crossing quadratic over 4 wz^2, which is |e x d|^2 - (n . d)^2.
double exact_jacobian_squared(Meridian start, Meridian direction, const Vec3& ray) {
    const auto o = eye.as<long double>(), a = axis.as<long double>(), d = ray.as<long double>();
    const auto e = o * direction.r + a * (direction.z * start.r - direction.r * start.z);
    return static_cast<double>(dot(cross(e, d), cross(e, d)) - square(dot(cross(a, o), d)));
}

}  // namespace

TEST_CASE("crossings lie on the sheet, and J matches finite differences") {
    const Scene scene(empty_scene());
    const Stage stage(scene);
    std::mt19937 random(1);
    const auto u = [&random] { return std::uniform_real_distribution(0.0, 1.0)(random); };
    int checked = 0;
    for (int i = 0; i < 3000; ++i) {
        // Cones, hourglasses, flat sheets (wz = 0) and cylinders (wr = 0).
        const Meridian start = i % 4 == 0 ? Meridian{0, 0} : Meridian{u() - 0.5, u() - 0.5};
        const Meridian direction = i % 4 == 2   ? Meridian{0, 1}
                                   : i % 4 == 3 ? Meridian{1, 0}
                                                : Meridian::at_angle(2 * pi * u());
        const double azimuth = 2 * pi * u(), travel = 0.1 + 2 * u(), h = 1e-5;
        const auto at = [&](double da, double dt) {
            return swept(start, direction, azimuth + da, travel + dt);
        };
        const bool central = i % 8 < 4;
        const Vec3 offset = central ? Vec3{} : Vec3{u(), u(), 0};
        const Vec3 to_point = at(0, 0) - eye - offset, d = normalize(to_point);
        const double expected =
            abs(dot(cross(at(h, 0) - at(-h, 0), at(0, h) - at(0, -h)), d)) / (4 * h * h);
        if (expected < 0.02) continue;

        const RevolvedSheet sheet(stage, {}, axis, start, direction);
        const CameraRay ray{offset.as<Lanes>(), d.as<Lanes>(), central};
        const auto seen = sheet.see(Line::of(ray));
        const Lanes jacobian = sqrt(RevolvedSheet::fold(seen, seen));
        REQUIRE(jacobian[0] == doctest::Approx(expected).epsilon(1e-4));
        int found = 0;
        sheet.cross(ray, seen, jacobian, [&](const Crossing& crossing) {
            found += abs(crossing.distance[0] - length(to_point)) < 1e-3 &&
                     abs(crossing.travel[0] - travel) < 1e-3 &&
                     length(lane_of(crossing.direction, 0) - (at(0, 1) - at(0, 0))) < 1e-2;
        });
        REQUIRE(found == 1);
        ++checked;
    }
    CHECK(checked > 2000);
}

TEST_CASE("in single precision, no crossing is invented near tangency, the waist or wz = 0") {
    const Scene scene(empty_scene());
    const Stage stage(scene);
    const Meridian start{0.3, 0.2};
    for (const double angle : {-0.4, -1e-3, -pi / 2, -pi / 2 + 1e-4}) {
        const Meridian direction = Meridian::at_angle(angle);
        const RevolvedSheet sheet(stage, {}, axis, start, direction);
        const double waist = -start.r / direction.r;
        for (const double travel : {waist + 1e-3, waist + 0.1, 1.0}) {
            for (int step = 0; step < 4000; ++step) {  // passes each silhouette closely
                const Vec3 d = normalize(swept(start, direction, step * pi / 2000, travel) - eye);
                const auto seen = sheet.see({d.as<Lanes>(), {}, true});
                const double exact = exact_jacobian_squared(start, direction, d);
                // No more than a turn of the ray by a few roundings would explain.
                const double size = abs(seen.beta[0]) + abs(seen.gamma[0]) + abs(seen.delta[0]);
                REQUIRE(abs(RevolvedSheet::fold(seen, seen)[0] - exact) <= 2e-6 * size + 1e-12);
            }
        }
    }
}
