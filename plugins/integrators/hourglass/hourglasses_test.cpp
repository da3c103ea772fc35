// Each sheet's weight against finite differences of paths traced through the scene in space.
#include "hourglasses.hpp"

#include <coarea/kit/specular.hpp>

#include <doctest/doctest.h>

#include <functional>

using namespace coarea;

namespace {

const std::string point = "{type: point, position: [-2, 0, 0], intensity: 1}";
const std::string panel =
    "{type: quad, corner: [-2, -0.5, -0.5], u: [0, 1, 0], v: [0, 0, 1], radiance: 1}";
const std::string second_ball = ", {type: sphere, center: [1.2, 0, 0], radius: 0.4, material: g}";
const std::string mirror =
    ", {type: quad, corner: [0.7, -3, -3], u: [0.4, 6, 0], v: [0, 0, 6], material: m}";

Node described(const std::string& light, const std::string& more, double ior = 1.5) {
    return parse_yaml(
        fmt::format("{{camera: {{position: [0.4, 0.7, 3], look_at: [0, 0, 0], fov: 40, "
                    "resolution: [1, 1]}}, medium: {{sigma_s: 1}}, materials: {{g: {{type: "
                    "dielectric, ior: {}}}, m: {{type: mirror, reflectance: 0.8}}}}, lights: [{}], "
                    "shapes: [{{type: sphere, center: [0, 0, 0], radius: 0.5, material: g}}{}]}}",
                    ior, light, more),
        "the test");
}

struct Traced {
    Ray ray;
    double share = 1;
};

// Follows a ray through `events`, each a T or a reflection.
Traced trace(const Scene& scene, const Ray& ray, std::string_view events) {
    Traced traced{ray};
    for (const char event : events) {
        const auto hit = scene.intersect(traced.ray);
        REQUIRE(hit);
        const Bsdf bsdf = scene.bsdf(*hit, -traced.ray.direction, {}, true);
        const auto branch = specular_branches(*hit, bsdf)[event == 'T'];
        traced = {branch.ray, traced.share * branch.share.r};
    }
    return traced;
}

// The area that a map sweeps per unit of its two coordinates, along its normal.
Vec3 swept(const std::function<Vec3(double, double)>& at) {
    const double h = 1e-5;
    return cross(at(h, 0) - at(-h, 0), at(0, h) - at(0, -h)) * (1 / (4 * h * h));
}

Vec3 about(const Vec3& axis, double polar, double azimuth) {
    return direction_about(axis, std::cos(polar), azimuth / (2 * pi));
}

struct Bench {
    Bench(const Node& yaml, const std::string& transport, Seeding seeding, int chords,
          double incidence, int number = 0, std::size_t route = 0)
        : scene(yaml), stage(scene), family(stage, scene.paths(transport), seeding) {
        sampler.start(number);
        family.draw({route, chords, incidence, 1}, sampler, {}, sheets);
        sampler.start(number);
    }

    // The sum of f / (p J) over the sheets that the camera's ray to `x` crosses there.
    double weight_at(const Vec3& x) const {
        const Vec3 to_point = x - scene.camera().position;
        const CameraRay ray{{}, normalize(to_point).as<Lanes>(), true};
        double sum = 0;
        const auto add = [&](const auto& sheet) {
            const auto seen = sheet.see(Line::of(ray));
            const Lanes jacobian = sqrt(sheet.fold(seen, seen));
            sheet.cross(ray, seen, jacobian, [&](const auto& at) {
                const Mask here = abs(at.distance - length(to_point)) < 1e-4F && at.travel > 0;
                const Arrival arrival = sheet.arrive(at, ray, here);
                if (any(arrival.open)) sum += sheet.power.r * arrival.weight[0] / jacobian[0];
            });
        };
        for (const auto& sheet : sheets) std::visit(add, sheet);
        return sum;
    }

    // `leaving` gives the last leg at an azimuth, and `power` is per radian of that and of
    // incidence.
    void check(const std::function<Traced(double)>& leaving, double azimuth, double power) const {
        const auto at = [&](double turn, double travel) -> Vec3 {
            return leaving(azimuth + turn).ray.at(0.9 + travel);
        };
        const double jacobian = abs(dot(swept(at), normalize(at(0, 0) - scene.camera().position)));
        const double expected = power * leaving(azimuth).share / jacobian;
        CHECK(weight_at(at(0, 0)) == doctest::Approx(expected).epsilon(1e-3).scale(0));
    }

    Scene scene;
    Stage stage;
    Hourglasses family;
    SobolSampler sampler{1};
    std::vector<Hourglasses::Sheet> sheets;
};

// For a point light, seen straight or in the mirror `before`.
void check_from_light(const Bench& bench, const std::string& events, double incidence,
                      const Quad* before = nullptr) {
    const Point light = bench.scene.lights()[0].position;
    const Vec3 image = before ? mirrored_point<double, double>(*before, light) : Vec3(light);
    const auto emitted = [&](double angle, double azimuth) {
        const Vec3 direction =
            about(normalize(-image), std::asin(0.5 * std::sin(angle) / length(image)), azimuth);
        return before ? mirrored_direction(*before, direction) : direction;
    };
    for (const double azimuth : {0.4, 2.5, 4.0}) {
        const double solid_angle =
            length(swept([&](double a, double b) { return emitted(incidence + a, azimuth + b); }));
        bench.check(
            [&](double turn) {
                return trace(bench.scene, {light, emitted(incidence, turn)}, events);
            },
            azimuth, solid_angle);
    }
}

const std::array<std::string, 3> branches{"R", "TT", "TRT"};

}  // namespace

TEST_CASE("light-seeded sheets") {
    for (int chords = 0; chords < 3; ++chords) {
        for (const double incidence : {0.3, 1.1}) {
            check_from_light({described(point, ""), "L S+ V E", Seeding::light, chords, incidence},
                             branches[chords], incidence);
        }
    }
}

TEST_CASE("a mirror after the ball, and one before") {
    const Node yaml = described(point, mirror);
    check_from_light({yaml, "L T T M V E", Seeding::light, 1, 0.7}, "TTM", 0.7);

    const Bench bench(described(point,
                                ", {type: quad, corner: [-3, -1.5, -3], u: [6, 0, 0], "
                                "v: [0, 0, 6], material: m}"),
                      "L M T T V E", Seeding::light, 1, 0.7, 0, 1);
    check_from_light(bench, "MTT", 0.7, &std::get<Quad>(bench.scene.surfaces()[1].shape));
}

TEST_CASE("a chain of two balls") {
    for (const double incidence : {0.3, 0.6}) {
        check_from_light(
            {described(point, second_ball), "L T T T T V E", Seeding::light, 1, incidence}, "TTTT",
            incidence);
    }
}

TEST_CASE("sheets seeded at the entry and at the exit") {
    const double incidence = 0.6;
    const int ball = 1;  // the light is the first surface
    for (const Seeding seeding : {Seeding::entry, Seeding::exit}) {
        for (int chords = 0; chords < 3; ++chords) {
            int lit = 0;
            for (int number = 0; number < 8; ++number) {
                Bench bench(described(panel, ""), "L S+ V E", seeding, chords, incidence, number);
                const Scene& scene = bench.scene;
                const double u = bench.sampler.next(), v = bench.sampler.next();
                const BallRay ray(scene.surfaces()[ball].material, {}, incidence);
                const auto point_at = [&](double du, double dv) {
                    const int before = seeding == Seeding::exit ? chords : 0;
                    return seed_on_ball(scene.lights()[0], ball_of(scene, ball), ray, before,
                                        u + du, v + dv)
                               .axis *
                           0.5;
                };
                const Vec3 seed = point_at(0, 0), normal = normalize(seed);
                // The ray outside the ball at the seed, and the path's other end.
                const auto ends = [&](double azimuth) {
                    const Vec3 outward = about(normal, incidence, azimuth);
                    const Ray near{{seed, ball}, outward};
                    const Traced far = trace(scene, {near.at(1e-3), -outward}, branches[chords]);
                    return seeding == Seeding::entry ? std::pair{near, far}
                                                     : std::pair{far.ray, Traced{near, far.share}};
                };
                const double etendue =
                    length(swept(point_at)) * std::sin(incidence) * std::cos(incidence);
                for (double azimuth = 0.1; azimuth < 2 * pi; azimuth += 0.5) {
                    const bool is_lit = scene.intersect(ends(azimuth).first).has_value();
                    lit += is_lit;
                    if (is_lit) {
                        bench.check([&](double turn) { return ends(turn).second; }, azimuth,
                                    etendue);
                    } else {
                        CHECK(bench.weight_at(ends(azimuth).second.ray.at(0.9)) == 0);
                    }
                }
            }
            CHECK(lit >= 4);
        }
    }
}

TEST_CASE("at index 1, T T is the cone about the light, beyond the ball") {
    const Bench bench(described(point, "", 1), "L T T V E", Seeding::light, 1, 0.8);
    const Vec3 light = bench.scene.lights()[0].position, axis{1, 0, 0};
    const double polar = std::asin(0.5 * std::sin(0.8) / 2);
    const double exit = 2 * std::cos(polar) + 0.5 * std::cos(0.8);
    const RevolvedSheet cone(bench.stage, light, axis, {0, 0}, Meridian::at_angle(polar));
    const auto& hourglass = std::get<HourglassSheet>(bench.sheets.at(0));
    for (const double azimuth : {0.4, 2.5, 4.0}) {
        const Vec3 target = light + about(axis, polar, azimuth) * 3.0;
        const CameraRay ray{{}, normalize(bench.stage.local(target)).as<Lanes>(), true};
        const auto crossings = [&](const RevolvedSheet& sheet, double start) {
            const auto seen = sheet.see(Line::of(ray));
            const Lanes jacobian = sqrt(RevolvedSheet::fold(seen, seen));
            std::vector<double> figures{jacobian[0]};
            sheet.cross(ray, seen, jacobian, [&](const Crossing& at) {
                figures.insert(figures.end(), {at.distance[0], start + at.travel[0], at.cosine[0]});
            });
            return figures;
        };
        const auto ours = crossings(hourglass, exit), theirs = crossings(cone, 0);
        for (std::size_t i = 0; i < theirs.size(); ++i) {
            CHECK(ours[i] == doctest::Approx(theirs[i]).epsilon(1e-5));
        }
    }
}
