// Visibility and fog along one leg of a family of paths, in lanes.
#pragma once

#include <coarea/kit/mesh_rays.hpp>
#include <coarea/kit/stage.hpp>

namespace coarea {

struct Leg {
    Vec3Lanes origin, direction;  // on the stage; the direction has unit length
    Lanes length;
};

// At a point on the stage that is on this sphere or quad.
inline Vec3Lanes normal_at(const Stage& stage, const Shape& shape, const Vec3Lanes& point) {
    const auto* sphere = std::get_if<Sphere>(&shape);
    return sphere ? normalize(point - stage.local(sphere->center))
                  : std::get<Quad>(shape).normal.as<Lanes>();
}

// The lanes whose leg enters a box of the meshes.
inline Mask near_meshes(const Obstacles& obstacles, const Leg& leg) {
    Mask near = no_lanes();
    for (const BoxOf<float>& box : obstacles.meshes) {
        near = near || box.clip(leg.origin, leg.direction, {0, leg.length}).length() > 0;
    }
    return near;
}

// Turns the end of a leg, which may be on a sphere or a quad, into a point from the meshes' origin.
// It is lifted off its surface by more than its rounding, so that a triangle in the plane of a quad
// is hidden, as it is from Scene::visible().
inline Vec3Lanes among_meshes(const Stage& stage, const Vec3Lanes& end, int surface,
                              const Vec3Lanes& other_end) {
    const Vec3Lanes point = end + stage.from_meshes;
    if (surface == no_surface) return point;
    const Vec3Lanes normal = normal_at(stage, stage.scene.surfaces()[surface].shape, end);
    const Lanes reach =
        length(end) + length(other_end) + length(point) + stage.scene.meshes().bounds.diagonal();
    return point + normal * copysign(Mesh::rounding * reach, dot(normal, other_end - end));
}

// Those of the `active` lanes whose leg, between these two surfaces, meets no mesh. `rays` counts
// the lanes that had to be traced.
[[gnu::noinline]] inline Mask past_meshes(const Stage& stage, const Obstacles& obstacles, Leg leg,
                                          Mask active, int from, int to, std::uint64_t& rays) {
    const Mask near = active && near_meshes(obstacles, leg);
    if (!any(near)) return active;
    rays += count(near);
    const Vec3Lanes end = leg.origin + leg.direction * leg.length;
    const Vec3Lanes start = among_meshes(stage, leg.origin, from, end);
    const MeshRays way{start, among_meshes(stage, end, to, leg.origin) - start, 1};
    return active && !way.blocked(*stage.scene.meshes().tree, near);
}

// Of a length of fog without a grid.
inline RgbLanes transmittance(const Stage& stage, Lanes distance) {
    COAREA_PART("lane transmittance");
    const Lanes red = exp(distance * -stage.sigma_t.r);
    if (stage.grey) return RgbLanes::grey(red);
    return {red, exp(distance * -stage.sigma_t.g), exp(distance * -stage.sigma_t.b)};
}

class Corridor {
public:
    struct Ends {
        int from = no_surface, to = no_surface;
        bool outside_fog = true;        // whether either may be outside the fog's bounds
        bool may_leave_inward = false;  // of `from`, if it is a sphere
    };

    Corridor(const Stage& stage, const Hull& hull, const Ends& ends)
        : stage_(&stage),
          ends_(ends),
          obstacles_(stage.obstacles(hull, ends.from, ends.to, ends.may_leave_inward)),
          clips_(ends.outside_fog && stage.bounds),
          is_clear_(obstacles_.size() == 0 && obstacles_.meshes.empty()),
          // Among overlapping glass the scene must be told which piece a leg starts in.
          by_hierarchy_(obstacles_.size() > most_in_lanes &&
                        !stage.scene.features().contains("overlapping glass")) {}

    // Leaves the flat shapes to the caller, if there are at most `most`.
    std::vector<Obstacles::Flat> take_flats(std::size_t most) {
        if (obstacles_.flats.size() > most || obstacles_.balls.size() > most_in_lanes) return {};
        by_hierarchy_ = false;
        is_clear_ = obstacles_.balls.empty() && obstacles_.meshes.empty();
        return std::exchange(obstacles_.flats, {});
    }

    bool is_clear() const { return is_clear_; }
    bool is_all_fog() const { return !clips_; }
    std::size_t size() const { return std::min(obstacles_.size(), most_in_lanes); }

    // Those of the `active` lanes whose leg meets no surface.
    Mask open(const Leg& leg, Mask active) const {
        std::uint64_t uncounted = 0;
        return open(leg, active, uncounted);
    }
    Mask open(const Leg& leg, Mask active, std::uint64_t& mesh_rays) const {
        COAREA_PART("corridor");
        if (by_hierarchy_) return open_by_hierarchy(leg, active);
        active = past_shapes(leg, active);
        if (obstacles_.meshes.empty()) [[likely]] {
            return active;
        }
        return past_meshes(*stage_, obstacles_, leg, active, ends_.from, ends_.to, mesh_rays);
    }
    // The same, but for spheres and quads alone.
    Mask past_shapes(const Leg& leg, Mask active) const {
        Lanes reached = leg.length;
        for (const auto& ball : obstacles_.balls) {
            reached = ball.shape.distance(leg.origin, leg.direction, reached, ball.leaving);
        }
        // Each against the whole leg, so that no test waits for the one before.
        for (const auto& flat : obstacles_.flats) {
            reached = min(reached, flat.shape.distance(leg.origin, leg.direction, leg.length));
        }
        return active && reached >= leg.length;
    }

    Lanes fog_length(const Leg& leg) const {
        if (!clips_) return leg.length;
        return stage_->bounds->clip(leg.origin, leg.direction, {0, leg.length}).length();
    }

private:
    // About where testing every shape in lanes costs as much as one Embree ray per lane.
    static constexpr std::size_t most_in_lanes = 200;

    [[gnu::noinline]] Mask open_by_hierarchy(Leg leg, Mask active) const {
        const unsigned wanted = bits(active);
        return Lanes::from([&](int lane) {
                   if ((wanted >> lane & 1) == 0) return false;
                   const Vec3 from = lane_of(leg.origin, lane) + stage_->scene.camera().position;
                   const Vec3 to = from + lane_of(leg.direction, lane) * double{leg.length[lane]};
                   return stage_->scene.visible({from, ends_.from}, {to, ends_.to});
               }) > 0;
    }

    const Stage* stage_;
    Ends ends_;
    Obstacles obstacles_;
    bool clips_, is_clear_, by_hierarchy_;
};

}  // namespace coarea
