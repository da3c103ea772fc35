// Each shipped sheet's weight, and the rate that it reports to a mixture, against finite
// differences of the scattering point in the path's own coordinates.
#include <doctest/doctest.h>

#include <functional>

#include "../cone/cones.hpp"
#include "../disk/disks.hpp"
#include "../planes/distance_planes.hpp"
#include "../planes/emitter_planes.hpp"
#include "../sphere/shells.hpp"

using namespace coarea;

namespace {

enum Coordinate : std::uint8_t { u, v, mu, phi, t };
using Coordinates = std::array<double, 5>;

struct Fixture {
    Scene scene{parse_yaml(R"({
        camera: {position: [0, 0, 2], look_at: [0, 0, 0], fov: 40, resolution: [1, 1]},
        medium: {sigma_s: 0.5, g: 0.4},
        lights: [{type: quad, corner: [0, 1, 0], u: [1, 0.2, 0], v: [0.3, 0, 0.9], radiance: 1}]})",
                           "the test")};
    Stage stage{scene};
    PathSet paths = scene.paths("L V E");
    const Quad& emitter = *scene.lights()[0].quad;

    Vec3 point(const Coordinates& c) const {
        return emitter.at(c[u], c[v]) +
               direction_about(emitter.normal, c[mu], c[phi] / (2 * pi)) * c[t];
    }
    // |(dx/da x dx/db) . d|, where a and b are directions in the coordinates.
    double jacobian(const Coordinates& at, const Coordinates& a, const Coordinates& b,
                    const Vec3& d) const {
        const auto slope = [&](const Coordinates& along) {
            Coordinates before = at, after = at;
            for (int i = 0; i < 5; ++i) {
                before[i] -= 1e-6 * along[i];
                after[i] += 1e-6 * along[i];
            }
            return (point(after) - point(before)) * 5e5;
        };
        return abs(dot(cross(slope(a), slope(b)), d));
    }
    double jacobian(const Coordinates& at, Coordinate a, Coordinate b, const Vec3& d) const {
        Coordinates first{}, second{};
        first[a] = second[b] = 1;
        return jacobian(at, first, second, d);
    }
    double distance_density(double distance) const {
        const double reach =
            length(emitter.center - scene.camera().position) + bounding_sphere(emitter).radius;
        return 0.25 * exp(-0.5 * distance) + 0.5 * reach / square(reach + distance);
    }

    // `expected(coordinates, d)` is the density of the sampled coordinates times J.
    template <class Sheet, class Family, class Draw>
    void check(const Family& family, const Draw& draw,
               const std::function<double(const Coordinates&, const Vec3&)>& expected) const {
        SobolSampler sampler(1);
        RandomSampler random(2);
        int checked = 0;
        for (int i = 0; i < 100'000 && checked < 300; ++i) {
            sampler.start(i);
            std::vector<Sheet> sheets;
            draw(sampler, sheets);
            const double height = 2 * random.next() - 1;
            const Vec3 d = direction_about(Vec3{0, 0, -1}, height, random.next());
            const CameraRay ray{{}, d.as<Lanes>(), true};
            const Sheet& sheet = sheets[i % sheets.size()];
            const auto seen = sheet.see(Line::of(ray));
            const Lanes j = sqrt(sheet.fold(seen, seen));
            sheet.cross(ray, seen, j, [&](const auto& at) {
                const Vec3 w = basis_about(emitter.normal).to_local(lane_of(at.direction, 0));
                bool usable = j[0] > 0.05 && at.travel[0] > 0.1 && at.travel[0] < 20 && w.z > 0.1 &&
                              w.z < 0.99;
                if constexpr (requires { at.inside; }) usable = usable && any(at.inside);
                if (!usable) return;
                const Vec3 start = scene.camera().position + d * double{at.distance[0]} -
                                   lane_of(at.direction, 0) * double{at.travel[0]};
                REQUIRE(distance_to_surface(emitter, start) < 1e-3);

                const double rate =
                    expected({0.5, 0.5, w.z, std::atan2(w.y, w.x), at.travel[0]}, d);
                const Lanes weight = sheet.power.r * sheet.arrive(at, ray, all_lanes()).weight / j;
                REQUIRE(weight[0] * rate / (emitter.area() * w.z) ==
                        doctest::Approx(1).epsilon(1e-3));
                REQUIRE(family.rate({0, at.direction, ray.direction, at.travel})[0] / rate ==
                        doctest::Approx(1).epsilon(1e-3));
                ++checked;
            });
        }
        CHECK(checked >= 300);
    }

    template <class Family>
    void check(const std::function<double(const Coordinates&, const Vec3&)>& expected) const {
        const Family family(stage, paths);
        check<typename Family::Sheet>(
            family, [&](auto& sampler, auto& sheets) { family.draw(sampler, {}, sheets); },
            expected);
    }
    void check(Sweep sweep,
               const std::function<double(const Coordinates&, const Vec3&)>& per_direction) const {
        const EmitterPlanes family(stage, paths, sweep);
        check<EmitterPlane>(
            family, [&](auto& sampler, auto& sheets) { family.draw(sampler, sheets); },
            [&](const auto& c, const Vec3& d) { return c[mu] / pi * per_direction(c, d); });
    }
};

}  // namespace

TEST_CASE_FIXTURE(Fixture, "cone, sphere and disk") {
    check<Cones>([&](const auto& c, const Vec3& d) {
        return c[mu] / sqrt(1 - square(c[mu])) * jacobian(c, phi, t, d);
    });
    check<Shells>([&](const auto& c, const Vec3& d) {
        return distance_density(c[t]) * jacobian(c, mu, phi, d);
    });
    check<Disks>([&](const auto& c, const Vec3& d) { return jacobian(c, mu, t, d) / (2 * pi); });
}

TEST_CASE_FIXTURE(Fixture, "the emitter's planes, and their mixtures") {
    const auto uv = [&](const auto& c, const Vec3& d) {
        return distance_density(c[t]) * jacobian(c, u, v, d);
    };
    const auto ut = [&](const auto& c, const Vec3& d) { return jacobian(c, u, t, d); };
    const auto vt = [&](const auto& c, const Vec3& d) { return jacobian(c, v, t, d); };
    check(Sweep::uv, uv);
    check(Sweep::ut, ut);
    check(Sweep::vt, vt);
    check(Sweep::mixed,
          [&](const auto& c, const Vec3& d) { return uv(c, d) + ut(c, d) + vt(c, d); });
    check(Sweep::continuous, [&](const auto& c, const Vec3& d) {
        constexpr int steps = 200;
        double mean = 0;
        for (int i = 0; i < steps; ++i) {
            const double angle = pi * (i + 0.5) / steps;
            mean += jacobian(c, {std::cos(angle), std::sin(angle)}, {0, 0, 0, 0, 1}, d) / steps;
        }
        return mean / std::numbers::sqrt2;
    });
}

TEST_CASE_FIXTURE(Fixture, "a plane of any orientation") {
    const Coordinates at{0.4, 0.6, 0.7, 1, 1.5};
    const Vec3 d = normalize(point(at) - scene.camera().position);
    const EmitterPlane plane(stage, nullptr, emitter,
                             direction_about(emitter.normal, 0.7, 1 / (2 * pi)), {0.4, 0.6, 0},
                             {0.6, -0.8, 0}, {0, 0, 1});
    CHECK(abs(plane.see({d.as<Lanes>(), {}, true})[0]) ==
          doctest::Approx(jacobian(at, {0.6, -0.8}, {0, 0, 0, 0, 1}, d)));
}

TEST_CASE_FIXTURE(Fixture, "the plane and the cone of double scattering") {
    // With the emitter's normal as the first direction, x = origin + t1 w1 + t2 w2.
    const Coordinates second{0.5, 0.5, 0.3, 2, 0.8};
    const double first_leg = 0.6;
    const Ray first{{emitter.center}, emitter.normal};
    const Vec3 w2 = direction_about(emitter.normal, second[mu], second[phi] / (2 * pi));
    const Vec3 d = normalize(point(second) + first.direction * first_leg - scene.camera().position);
    const Medium& medium = scene.medium();
    const Piece piece{first, 3, {0, 0, 1}, &medium};
    const double eyeward = medium.phase(w2.z) / medium.phase(second[mu]);
    const double rate =
        std::lerp(1, eyeward, Piece::eyeward) * abs(dot(cross(first.direction, w2), d)) +
        Piece::cone_chance * 2 * pi * piece.flight().density(first_leg) *
            jacobian(second, phi, t, d);

    const auto check_sheet = [&](const auto& sheet) {
        const CameraRay ray{{}, d.as<Lanes>(), true};
        const auto seen = sheet.see(Line::of(ray));
        const Lanes j = sqrt(sheet.fold(seen, seen));
        int found = 0;
        sheet.cross(ray, seen, j, [&](const auto& at) {
            if (abs(at.travel[0] - second[t]) > 1e-4) return;
            const Arrival arrival = sheet.arrive(at, ray, all_lanes());
            CHECK((j / arrival.weight)[0] == doctest::Approx(rate).epsilon(1e-4));
            CHECK(arrival.fog_length[0] == doctest::Approx(first_leg));
            ++found;
        });
        CHECK(found == 1);
    };
    check_sheet(DistancePlane(stage, piece, w2));
    check_sheet(DistanceCone(stage, piece, first_leg, second[mu]));
}
