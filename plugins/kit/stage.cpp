#include <coarea/kit/stage.hpp>

namespace coarea {

Stage::Stage(const Scene& source) : scene(source), g(source.medium().g) {
    const Medium& medium = scene.medium();
    sigma_s = medium.sigma_s.as<float>();
    sigma_t = medium.sigma_t().as<float>();
    grey = sigma_t.r == sigma_t.g && sigma_t.r == sigma_t.b;
    if (medium.bounds) bounds = {local(medium.bounds->low), local(medium.bounds->high)};
}

Obstacles Stage::obstacles(const Hull& hull, int from, int to, bool may_leave_inward) const {
    const auto& surfaces = scene.surfaces();
    Obstacles found;
    for (int index = 0; index < std::ssize(surfaces); ++index) {
        const Shape& shape = surfaces[index].shape;
        if (index == to || !hull.may_meet(shape)) continue;
        if (const auto* sphere = std::get_if<Sphere>(&shape)) {
            if (index == from && !may_leave_inward) continue;
            found.balls.push_back({{local(sphere->center), static_cast<float>(sphere->radius)},
                                   index,
                                   index == from});
            continue;
        }
        const auto shares_plane = [&](int end) {
            return end != no_surface && coplanar(shape, surfaces[end].shape);
        };
        if (index == from || shares_plane(from) || shares_plane(to)) continue;
        const auto& quad = std::get<Quad>(shape);
        found.flats.push_back({{local(quad.center), quad.normal.as<float>(),
                                quad.u_dual.as<float>(), quad.v_dual.as<float>(), quad.triangle},
                               index});
    }
    return found;
}

}  // namespace coarea
