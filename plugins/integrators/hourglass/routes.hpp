// The ways from a light to a first ball, and the paths that they lead to.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

// Mirror images in a quad's plane.
template <class Real, class T>
Vector<T> mirrored_direction(const QuadOf<Real>& mirror, const Vector<T>& direction) {
    return direction - mirror.normal * (2 * dot(mirror.normal, direction));
}
template <class Real, class T>
Vector<T> mirrored_point(const QuadOf<Real>& mirror, const Vector<T>& point) {
    return point - mirror.normal * (2 * dot(mirror.normal, point - mirror.center));
}

inline const Sphere& ball_of(const Scene& scene, int surface) {
    return std::get<Sphere>(scene.surfaces()[surface].shape);
}
std::vector<int> flat_mirrors(const Scene& scene);

// A light that shines on a ball from outside, straight or by one flat mirror.
struct Route {
    const Light* light;
    int mirror;  // or no_surface
    int ball;
    Light seen;             // from the ball: the light, or its image times the reflectance
    std::vector<int> line;  // the balls on a point light's axis. `ball` is always one

    bool may_carry_light(const Scene& scene) const;  // false only if it certainly does not
    PathSet::State state_arriving(const Scene& scene, const PathSet& paths) const;
};
inline bool has_routes(const Light& light) {
    return light.quad || light.type == Light::Type::point || light.type == Light::Type::spot;
}
std::vector<Route> routes(const Scene& scene, bool area_lights_only);

// Each route, then any walk among the balls of its line, at most one flat mirror, and V S* E.
Automaton paths_along(const Scene& scene, const std::vector<Route>& all, const Alphabet& alphabet);

}  // namespace coarea
