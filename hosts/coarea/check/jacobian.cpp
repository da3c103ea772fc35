// J = |(dx/da x dx/db) . d| is a sheet's area element times the cosine between the ray and the
// normal. The normal is found here by finite differences of where neighbouring rays cross. So
// J over that cosine must be the same for any two rays through one point, whatever a and b are.
#include <coarea/kit/sheet_probe.hpp>
#include <coarea/kit/sobol.hpp>

#include "coarea/check/suite.hpp"

namespace coarea::check {
namespace {

constexpr int wanted = 500, fewest = 50, most_draws = 50'000;
constexpr double tolerance = 0.01;
constexpr double step = 0.004;       // sheets are in single precision, in scenes about 4 across
constexpr double steepest = 0.3;     // the least cosine at which differences are well conditioned
constexpr double may_differ = 0.02;  // the share of crossings that may lie at an edge or an apex

// One sheet of one draw.
struct Sheet {
    const SheetProbe& probe;
    std::int64_t draw;
    std::size_t index;

    // Its crossing nearest to `point` on a line, with the distance counted from there.
    std::optional<ProbedCrossing> near(const Vec3& point, const Vec3& direction) const {
        std::optional<ProbedCrossing> best;
        for (ProbedCrossing each : probe.probe(draw, point - direction, direction)) {
            each.distance -= 1;
            if (each.sheet == index && (!best || abs(each.distance) < abs(best->distance))) {
                best = each;
            }
        }
        return best;
    }

    std::optional<Vec3> normal(const Vec3& point, const Vec3& direction, double h) const {
        const Basis<double> frame = basis_about(direction);
        Vec3 gradient = direction;
        for (const Vec3& aside : {frame.x, frame.y}) {
            const auto ahead = near(point + aside * h, direction);
            const auto behind = near(point - aside * h, direction);
            if (!ahead || !behind) return std::nullopt;
            gradient = gradient - aside * ((ahead->distance - behind->distance) / (2 * h));
        }
        return normalize(gradient);
    }
};

struct Tally {
    int checked = 0, wrong = 0;
    double largest = 0;
    std::string worst;

    void add(double error, const std::string& what) {
        ++checked;
        if (!(error <= tolerance)) ++wrong;
        if (error <= largest) return;
        largest = error;
        worst = what;
    }
};

void examine(const Sheet& sheet, const ProbedCrossing& first, const Ray& ray, const Vec3& other,
             Tally& tally) {
    const Vec3 point = ray.at(first.distance);
    const auto normal = sheet.normal(point, ray.direction, step);
    const auto coarse = sheet.normal(point, ray.direction, 2 * step);
    if (!normal || !coarse || length(*normal - *coarse) > tolerance / 10) return;
    const double cosine = abs(dot(*normal, ray.direction)), other_cosine = abs(dot(*normal, other));
    if (min(cosine, other_cosine) < steepest) return;

    const std::string where = fmt::format("sheet {} of draw {}, at [{:.4g}, {:.4g}, {:.4g}]",
                                          sheet.index, sheet.draw, point.x, point.y, point.z);
    const auto second = sheet.near(point, other);
    if (!second || abs(second->distance) > step) {
        return tally.add(1, where + ": another ray through this point does not cross it there");
    }
    const double area = first.jacobian / cosine, other_area = second->jacobian / other_cosine;
    const double error = abs(area / other_area - 1), off = abs(abs(first.facing) - cosine);
    tally.add(max(error, off),
              off > error
                  ? fmt::format("{}: facing is {:.4g}, and the cosine {:.4g}", where, first.facing,
                                cosine)
                  : fmt::format("{}: J is {:.4g} at the cosine {:.4g}, and {:.4g} at {:.4g}", where,
                                first.jacobian, cosine, second->jacobian, other_cosine));
}

Tally survey(const SheetProbe& probe, const Scene& scene, std::uint64_t seed) {
    const Camera& camera = scene.camera();
    const double furthest = length(scene.bounds().center - camera.position) + scene.bounds().radius;
    RandomSampler random(seed);
    Tally tally;
    for (std::int64_t draw = 0; draw < most_draws && tally.checked < wanted; ++draw) {
        const double x = random.next(), y = random.next(), z = random.next(), turn = random.next();
        const Ray ray = camera.ray(x * camera.width, y * camera.height);
        const Vec3 other = direction_about(ray.direction, 2 * z - 1, turn);
        for (const ProbedCrossing& crossing : probe.probe(draw, ray.origin, ray.direction)) {
            if (crossing.distance > 0 && crossing.distance < furthest) {
                examine({probe, draw, crossing.sheet}, crossing, ray, other, tally);
            }
        }
    }
    return tally;
}

}  // namespace

void jacobian(Suite& suite) {
    std::vector<std::string> passed;
    bool has_sheets = false;
    int checked = 0;
    for (const Specimen& specimen : suite.specimens) {
        const Scene& scene = *specimen.scene;
        const Task task{scene, scene.paths(specimen.transport), scene.camera().frame()};
        const auto job = suite.integrator->start(task);
        const auto* probe = dynamic_cast<const SheetProbe*>(job.get());
        if (!probe) continue;
        has_sheets = true;
        const Tally tally = survey(*probe, scene, suite.settings.options.seed.value_or(0));
        if (tally.checked < fewest) {
            suite.skip("jacobian " + specimen.name, "too few rays cross a smooth part of a sheet");
        } else if (tally.wrong > may_differ * tally.checked) {
            return suite.record(
                "jacobian",
                {Verdict::fail,
                 fmt::format("in {}, {} of {} crossings are over {:g}% from finite differences",
                             specimen.name, tally.wrong, tally.checked, 100 * tolerance),
                 {"the worst is " + tally.worst}});
        } else {
            passed.push_back(specimen.name);
            checked += tally.checked;
        }
    }
    if (!has_sheets) {
        suite.skip("jacobian", suite.integrator->delegates() ? "check each of its members"
                                                             : "it is no sheet plugin");
    }
    if (passed.empty()) return;
    suite.record("jacobian",
                 {Verdict::pass, fmt::format("finite differences agree, at {} crossings in {}",
                                             checked, join(passed))});
}

}  // namespace coarea::check
