#include "branches.hpp"

#include "seeds.hpp"

namespace coarea {
namespace {

constexpr int bins = 128;
constexpr double bin_width = pi / 2 / bins;

// Toward the ball, with at least the most that the emitter's cosine can be.
double intensity_toward(const Light& light, const Sphere& ball) {
    const Vec3 axis = ball.center - light.position;
    const double spread = ball.radius + light.bounds().radius;
    const double facing = light.quad ? (dot(light.quad->normal, axis) + spread) / length(axis) : 1;
    return light.peak_intensity().mean() * std::clamp(facing, 0.0, 1.0);
}

}  // namespace

BranchTable::BranchTable(const Scene& scene, const std::vector<Route>& all, const PathSet& paths) {
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Route& route = all[index];
        const Surface& surface = scene.surfaces()[route.ball];
        const Sphere& ball = ball_of(scene, route.ball);
        const double intensity = intensity_toward(route.seen, ball) * surface.material.color.mean();
        // The middle of a light's image may be in the ball while other parts are not.
        const double distance = max(length(ball.center - route.seen.position), ball.radius);

        std::vector<BallRay> rays;  // at the edges and middles of the bins
        for (int i = 0; i <= 2 * bins; ++i) {
            BallRay& ray = rays.emplace_back(surface.material, Wavelength(), i * bin_width / 2);
            ray.heading = LightRay(distance, ball.radius, ray.incidence).polar;
        }
        const PathSet::State arriving = route.state_arriving(scene, paths);
        for (int chords = 0; chords <= (surface.material.is_glass() ? last_branch : 0); ++chords) {
            const bool is_last = chords == last_branch;
            const auto state_of = is_last ? state_inside : state_leaving;
            if (state_of(paths, arriving, surface, chords) == PathSet::dead) continue;
            rows_.emplace_back(index, chords);
            for (int bin = 0; bin < bins; ++bin) {
                const BallRay &low = rays[2 * bin], &mid = rays[2 * bin + 1],
                              &high = rays[2 * bin + 2];
                // The floor keeps every angle possible, whatever the middle of its bin says.
                const double share = 1e-7 + (is_last ? mid.share_from(chords) : mid.share(chords));
                const double energy =
                    intensity * LightRay(distance, ball.radius, mid.incidence).solid_angle * share;
                // Stratified error grows with a sheet's energy, and with how far it moves to the
                // next one; the powers that balance the two were found by measurement.
                const double speed =
                    0.3 + abs(high.exit_direction(chords) - low.exit_direction(chords)) / bin_width;
                distribution_.add(sqrt(energy) * std::cbrt(speed));
            }
        }
    }
}

BranchTable::Pick BranchTable::pick(double u) const {
    const auto [index, probability, remainder] = distribution_.pick(u);
    const auto [route, chords] = rows_[index / bins];
    return {route, chords, (static_cast<double>(index % bins) + remainder) * bin_width,
            probability / bin_width};
}

}  // namespace coarea
