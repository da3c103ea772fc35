// One ray's way past a ball of glass or a mirror ball, in a meridian plane.
#pragma once

#include <coarea/path_set.hpp>
#include <coarea/scene/scene.hpp>

namespace coarea {

// A branch crosses `chords` chords of the ball: 0 for R or M, 1 for T T, k + 1 for T R{k} T.
// Angles are measured from the axis, and the incidence has the sign of the side that is hit.
struct BallRay {
    BallRay(const Material& material, const Wavelength& wavelength, double incidence_angle)
        : incidence(incidence_angle) {
        if (!material.is_glass()) return;
        const double ior = material.ior_at(wavelength);
        const Fresnel fresnel = Fresnel::at(std::cos(incidence), ior);
        turn = 2 * std::atan2(std::sin(incidence) / ior, fresnel.cos_transmitted) - pi;
        reflectance = fresnel.reflectance;
    }

    // Outward. With no chords it is the normal at the entry.
    double exit_normal(std::int64_t chords) const {
        return pi + heading - incidence + static_cast<double>(chords) * turn;
    }
    double exit_direction(std::int64_t chords) const { return exit_normal(chords) - incidence; }

    // The Fresnel terms of one branch, and of that one with all longer ones.
    double share(std::int64_t chords) const {
        return chords == 0 ? reflectance : (1 - reflectance) * share_from(chords);
    }
    double share_from(std::int64_t chords) const {
        return (1 - reflectance) * std::pow(reflectance, chords - 1);
    }

    double incidence;
    double heading = 0;      // of the arriving ray
    double turn = 0;         // of the normal, from one end of a chord to the other
    double reflectance = 1;  // the same at every bounce. A mirror's colour is not in it
};

// The transport's state on the last of `chords` chords of a glass ball.
inline PathSet::State state_inside(const PathSet& paths, PathSet::State arriving,
                                   const Surface& ball, std::int64_t chords) {
    PathSet::State state = paths.step(arriving, ball.refraction);
    for (std::int64_t chord = 1; chord < chords; ++chord) {
        const PathSet::State before = std::exchange(state, paths.step(state, ball.reflection));
        if (state == before) break;
    }
    return state;
}

// The transport's state once a branch has left the ball.
inline PathSet::State state_leaving(const PathSet& paths, PathSet::State arriving,
                                    const Surface& ball, std::int64_t chords) {
    return chords == 0 ? paths.step(arriving, ball.reflection)
                       : paths.step(state_inside(paths, arriving, ball, chords), ball.refraction);
}

}  // namespace coarea
