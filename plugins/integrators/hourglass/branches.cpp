#include "branches.hpp"

namespace coarea {
namespace {

constexpr int bins = 128;
constexpr double bin_width = pi / 2 / bins;

// The automaton's state on the last of `chords` chords.
PathSet::State inside(const PathSet& paths, const Light& light, const Surface& ball,
                      std::int64_t chords) {
    PathSet::State state = paths.step(paths.step(paths.start(), light.event), ball.refraction);
    for (std::int64_t chord = 1; chord < chords; ++chord) {
        const PathSet::State before = std::exchange(state, paths.step(state, ball.reflection));
        if (state == before) break;
    }
    return state;
}

}  // namespace

BallRay::BallRay(double distance, double radius, double ior, double incidence_angle)
    : incidence(incidence_angle) {
    const double sine = std::sin(incidence), cosine = std::cos(incidence);
    const double sin_polar = radius * sine / distance, cos_polar = sqrt(1 - square(sin_polar));
    const Fresnel fresnel = Fresnel::at(cosine, ior);
    polar = std::asin(sin_polar);
    first_leg = distance * cos_polar - radius * cosine;
    solid_angle = square(radius / distance) * sine * cosine / cos_polar;
    entry_normal = pi + polar - incidence;
    turn = 2 * std::atan2(sine / ior, fresnel.cos_transmitted) - pi;
    reflectance = fresnel.reflectance;
}

double BallRay::share(std::int64_t chords) const {
    return chords == 0 ? reflectance : (1 - reflectance) * share_from(chords);
}

double BallRay::share_from(std::int64_t chords) const {
    return (1 - reflectance) * std::pow(reflectance, chords - 1);
}

std::vector<Pairing> pairings(const Scene& scene) {
    std::vector<Pairing> found;
    for (int index = 0; index < std::ssize(scene.surfaces()); ++index) {
        const Surface& surface = scene.surfaces()[index];
        const auto* ball = std::get_if<Sphere>(&surface.shape);
        if (!ball || !surface.material.is_glass()) continue;
        for (const Light& light : scene.lights()) {
            if (!enters(light.shape(), *ball)) found.push_back({&light, index});
        }
    }
    return found;
}

PathSet::State after_scattering(const PathSet& paths, const Light& light, const Surface& ball,
                                std::int64_t chords) {
    const PathSet::State left =
        chords == 0 ? paths.step(paths.step(paths.start(), light.event), ball.reflection)
                    : paths.step(inside(paths, light, ball, chords), ball.refraction);
    return paths.step(left, Alphabet::volume);
}

BranchTable::BranchTable(const Scene& scene, const std::vector<Pairing>& pairs,
                         const PathSet& paths) {
    for (std::size_t pairing = 0; pairing < pairs.size(); ++pairing) {
        const Light& light = *pairs[pairing].light;
        const Surface& surface = scene.surfaces()[pairs[pairing].surface];
        const auto& ball = std::get<Sphere>(surface.shape);
        const Vec3 axis = ball.center - light.position;
        // At least the most that the emitter's cosine can be toward the ball.
        const double spread = (ball.radius + light.bounds().radius) / length(axis);
        const double facing = light.quad ? dot(light.quad->normal, normalize(axis)) + spread : 1;
        const double intensity = light.peak_intensity().mean() * std::clamp(facing, 0.0, 1.0);

        std::vector<BallRay> rays;  // at the edges and middles of the bins
        for (int i = 0; i <= 2 * bins; ++i) {
            rays.emplace_back(length(axis), ball.radius, surface.material.ior, i * bin_width / 2);
        }
        for (int chords = 0; chords <= last_branch; ++chords) {
            const bool is_last = chords == last_branch;
            if (is_last ? inside(paths, light, surface, chords) == PathSet::dead
                        : after_scattering(paths, light, surface, chords) == PathSet::dead) {
                continue;
            }
            rows_.emplace_back(pairing, chords);
            for (int bin = 0; bin < bins; ++bin) {
                const BallRay &low = rays[2 * bin], &mid = rays[2 * bin + 1],
                              &high = rays[2 * bin + 2];
                // The floor keeps every angle possible, whatever the middle of its bin says.
                const double share = 1e-7 + (is_last ? mid.share_from(chords) : mid.share(chords));
                const double energy = intensity * mid.solid_angle * share;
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
    const auto [pairing, chords] = rows_[index / bins];
    return {pairing, chords, (static_cast<double>(index % bins) + remainder) * bin_width,
            probability / bin_width};
}

}  // namespace coarea
