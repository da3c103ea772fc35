// The first surface that each of the camera's rays meets.
#pragma once

#include <coarea/kit/tile_view.hpp>

namespace coarea {

// Among the spheres and quads.
struct FirstShapes {
    FirstShapes(const TileView& view, const CameraRay& ray) {
        depth = view.depth(ray, [&]<class Obstacle>(const Obstacle& obstacle, Mask nearer) {
            surface = select(nearer, obstacle.surface, surface);
            if constexpr (std::is_same_v<Obstacle, Obstacles::Flat>)
                cosine = select(nearer, dot(obstacle.shape.normal, ray.direction), cosine);
        });
    }

    Lanes depth, surface = no_surface;
    Lanes cosine = 1;  // of incidence, on a quad
};

struct MeshPoints {
    Lanes depth;      // of every lane's first surface, mesh or not
    Vec3Lanes start;  // from the meshes' origin, and clear of the triangle on the camera's side
    Vec3Lanes normal, shading;  // turned to that side
    RgbLanes color;             // zero but on the meshes that are shaded
};

// `shaded` is by surface.
[[gnu::noinline]] inline MeshPoints first_meshes(const Stage& stage, const TileView& view,
                                                 CameraRay ray, FirstShapes shapes,
                                                 const std::vector<bool>& shaded,
                                                 std::uint64_t& mesh_rays) {
    const Scene& scene = stage.scene;
    const Vec3Lanes origin = ray.origin + stage.from_meshes;
    // A triangle in a quad's plane is hidden.
    const Lanes clearance =
        (length(origin) + shapes.depth + scene.meshes().bounds.diagonal()) * Mesh::rounding;
    const Lanes limit =
        select(shapes.surface == no_surface, shapes.depth,
               shapes.depth - min(clearance / abs(shapes.cosine), shapes.depth * 0.5));
    const Mask near = near_meshes(view.visible(), {ray.origin, ray.direction, limit});
    mesh_rays += count(near);
    MeshPoints points{shapes.depth};
    const MeshRays rays{origin, ray.direction, limit};
    rays.trace(*scene.meshes().tree, near, [&](int i, const TriangleTree::Found& found) {
        set_lane(points.depth, i, found.distance);
        const int index = scene.meshes().surfaces[found.mesh];
        if (!shaded[index]) return;
        const Surface& surface = scene.surfaces()[index];
        const Mesh& mesh = *surface.mesh();
        const double side = dot(found.normal, lane(ray.direction, i)) < 0 ? 1 : -1;
        const Vec3 normal = normalize(found.normal.as<double>()) * side;
        set_lane(points.start, i,
                 mesh.position(found.triangle, found.u, found.v) - mesh.origin() +
                     normal * mesh.clearance(found.triangle));
        set_lane(points.normal, i, normal);
        set_lane(points.shading, i, mesh.shading_normal(found.triangle, found.u, found.v, normal));
        set_lane(points.color, i, surface.material.color);
    });
    return points;
}

}  // namespace coarea
