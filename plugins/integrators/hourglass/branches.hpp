// One ray's way past a glass ball, in the meridian plane, and how often to draw each way.
// The light is at the origin, and the ball's centre is on the z axis.
#pragma once

#include <coarea/path_set.hpp>
#include <coarea/scene/scene.hpp>

#include <coarea/kit/distribution.hpp>

namespace coarea {

// A ray that crosses `chords` chords of the ball: 0 for R, 1 for T T, k + 1 for T R{k} T.
// Angles are measured from the axis.
struct BallRay {
    BallRay(double distance, double radius, double ior, double incidence);

    double exit_normal(std::int64_t chords) const {
        return entry_normal + static_cast<double>(chords) * turn;
    }
    double exit_direction(std::int64_t chords) const { return exit_normal(chords) - incidence; }
    // The Fresnel terms of one branch, and of that one with all longer ones.
    double share(std::int64_t chords) const;
    double share_from(std::int64_t chords) const;

    double incidence;
    double polar;         // at the light
    double first_leg;     // its length
    double solid_angle;   // at the light, per unit of incidence and of azimuth
    double entry_normal;  // outward
    double turn;          // of the normal, from one end of a chord to the other
    double reflectance;   // the same at every bounce
};

// A light and a ball that it shines on from outside.
struct Pairing {
    const Light* light;
    int surface;
};
std::vector<Pairing> pairings(const Scene& scene);

// Shares one stratified coordinate out among pairings, branches and angles of incidence.
class BranchTable {
public:
    // This branch stands for itself and all longer ones, which are then drawn by their energy.
    static constexpr int last_branch = 8;

    struct Pick {
        std::size_t pairing;
        int chords;
        double incidence;
        double density;  // per radian of incidence
    };

    BranchTable(const Scene& scene, const std::vector<Pairing>& pairs, const PathSet& paths);
    bool empty() const { return distribution_.total() == 0; }
    Pick pick(double u) const;

private:
    std::vector<std::pair<std::size_t, int>> rows_;  // pairing and branch
    Distribution distribution_;
};

// The automaton's state once the branch has scattered in the fog.
PathSet::State after_scattering(const PathSet& paths, const Light& light, const Surface& ball,
                                std::int64_t chords);

}  // namespace coarea
