#include <coarea/kit/stage.hpp>

namespace coarea {

namespace {

std::optional<Box> box_of(const Medium& medium) {
    if (!medium.density) return medium.bounds;
    Box box = medium.density->bounds();
    if (!medium.bounds) return box;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        box.low.*axis = max(box.low.*axis, medium.bounds->low.*axis);
        box.high.*axis = max(box.low.*axis, min(box.high.*axis, medium.bounds->high.*axis));
    }
    return box;
}

// With a margin, as a flat mesh's box has no thickness.
BoxOf<float> padded(const Stage& stage, const Box& box) {
    const double margin = 1e-5 * (box.diagonal() + length(box.low - stage.scene.camera().position));
    const Vec3 pad{margin, margin, margin};
    return {stage.local(box.low - pad), stage.local(box.high + pad)};
}

}  // namespace

Stage::Stage(const Scene& source)
    : scene(source),
      from_meshes((source.camera().position - source.meshes().origin).as<float>()),
      g(source.medium().g),
      has_grid(source.medium().density != nullptr),
      fog_box(box_of(source.medium())) {
    const Medium& medium = scene.medium();
    sigma_s = medium.sigma_s.as<float>();
    sigma_t = medium.sigma_t().as<float>();
    grey = sigma_t.r == sigma_t.g && sigma_t.r == sigma_t.b;
    if (fog_box) bounds = {local(fog_box->low), local(fog_box->high)};
}

Obstacles Stage::obstacles(const Hull& hull, int from, int to, bool may_leave_inward) const {
    const auto& surfaces = scene.surfaces();
    Obstacles found;
    for (int index = 0; index < std::ssize(surfaces); ++index) {
        const Shape& shape = surfaces[index].shape;
        if (index == to || !hull.may_meet(shape)) continue;
        if (const Mesh* mesh = surfaces[index].mesh()) {
            constexpr std::size_t most_boxes = 16;  // beyond that, the last holds all the meshes
            if (found.meshes.size() < most_boxes) {
                const bool is_last = found.meshes.size() + 1 == most_boxes;
                found.meshes.push_back(
                    padded(*this, is_last ? scene.meshes().bounds : mesh->bounds()));
            }
            continue;
        }
        if (const auto* sphere = std::get_if<Sphere>(&shape)) {
            if (index == from && !may_leave_inward) continue;
            found.balls.push_back(
                {in_floats(*sphere, scene.camera().position), index, index == from});
            continue;
        }
        const auto shares_plane = [&](int end) {
            return end != no_surface && coplanar(shape, surfaces[end].shape);
        };
        if (index == from || shares_plane(from) || shares_plane(to)) continue;
        found.flats.push_back({in_floats(std::get<Quad>(shape), scene.camera().position), index});
    }
    return found;
}

}  // namespace coarea
