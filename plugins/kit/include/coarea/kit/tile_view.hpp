// What the camera sees in one tile, with one pixel per lane.
#pragma once

#include <coarea/kit/corridor.hpp>
#include <coarea/kit/tiles.hpp>

namespace coarea {

// A camera ray on the stage. A `central` one starts at the origin.
struct CameraRay {
    Vec3Lanes origin, direction;
    bool central;
};

class TileView {
public:
    TileView(const Stage& stage, const Rect& pixels)
        : stage_(stage),
          camera_(stage.scene.camera()),
          forward_(camera_.forward.as<float>()),
          step_x_((camera_.right * camera_.pixel_size).as<float>()),
          step_y_((camera_.down * camera_.pixel_size).as<float>()),
          half_width_(static_cast<float>(camera_.width) / 2),
          half_height_(static_cast<float>(camera_.height) / 2),
          central_(!camera_.orthographic),
          visible_(
              stage.obstacles(Hull(camera_, pixels), camera_.position.surface, no_surface, true)) {}

    const Obstacles& visible() const { return visible_; }
    bool central() const { return central_; }
    const Vec3f& step_x() const { return step_x_; }  // of the film plane, per pixel
    const Vec3f& step_y() const { return step_y_; }

    // Affine in the film coordinates, so its direction is not of unit length.
    CameraRay raw_ray(Lanes x, Lanes y) const {
        COAREA_PART("tile view");
        const Vec3Lanes offset = step_x_ * (x - half_width_) + step_y_ * (y - half_height_);
        if (central_) return {{}, forward_ + offset, true};
        return {offset, forward_.as<Lanes>(), false};
    }
    CameraRay ray(Lanes x, Lanes y) const {
        CameraRay ray = raw_ray(x, y);
        ray.direction = normalize(ray.direction);
        return ray;
    }

    // To the first surface that is no mesh, or infinity.
    Lanes depth(const CameraRay& ray) const {
        return depth(ray, [](const auto& /*obstacle*/, Mask /*lanes*/) {});
    }
    // Calls `nearer(obstacle, lanes)` with the lanes for which each is the first so far.
    template <class Nearer>
    Lanes depth(const CameraRay& ray, const Nearer& nearer) const {
        Lanes nearest = infinity;
        const auto offer = [&](const auto& obstacle, Lanes found) {
            nearer(obstacle, found < nearest);
            nearest = found;
        };
        for (const auto& ball : visible_.balls)
            offer(ball, ball.shape.distance(ray.origin, ray.direction, nearest, false));
        for (const auto& flat : visible_.flats)
            offer(flat, flat.shape.distance(ray.origin, ray.direction, nearest));
        return nearest;
    }

    // Meshes cost a ray for each lane, so a kernel asks about them last.
    bool sees_meshes() const { return !visible_.meshes.empty(); }
    Mask unhidden(const Leg& sightline, Mask active, std::uint64_t& mesh_rays) const {
        return past_meshes(stage_, visible_, sightline, active, no_surface, no_surface, mesh_rays);
    }

    Span<Lanes> fog(const CameraRay& ray, Lanes depth) const {
        if (camera_.position.in_glass()) return {};
        if (!stage_.bounds) return {0, depth};
        return stage_.bounds->clip(ray.origin, ray.direction, {0, depth});
    }

    // Whether any of the tile's rays can reach the fog.
    static bool sees_fog(const Stage& stage, const Rect& pixels) {
        return !stage.fog_box || Hull(stage.scene.camera(), pixels).may_meet(*stage.fog_box);
    }

private:
    const Stage& stage_;
    const Camera& camera_;
    Vec3f forward_, step_x_, step_y_;
    float half_width_, half_height_;
    bool central_;
    Obstacles visible_;
};

}  // namespace coarea
