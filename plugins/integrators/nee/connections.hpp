// Next-event estimation for one light and one tile, with one pixel per lane.
#pragma once

#include <coarea/kit/pixel_block.hpp>
#include <coarea/kit/spot.hpp>
#include <coarea/kit/tile_view.hpp>
#include <coarea/kit/tracking.hpp>
#include <coarea/scene/bsdf.hpp>

#include "first_surfaces.hpp"
#include "shadows.hpp"

namespace coarea {

// Distances drawn in proportion to 1 / r^2 from a point, over a stretch of ray that starts at 0,
// but for its shadows.
class Equiangular {
public:
    // The ray passes closest to the point at `closest`, at the distance `miss`.
    Equiangular(Lanes closest, Lanes miss, Lanes length)
        : closest_(closest),
          miss_(miss),
          start_squared_(closest * closest + miss * miss),
          lit_(angle_at(length)) {}

    // Each shadow is overwritten: `near` with the lit angle before it, and `far` with its own
    // angle.
    void leave_out(std::span<Span<Lanes>> shadows, Lanes start, Lanes end) {
        gaps_ = shadows;
        const Lanes whole = std::exchange(lit_, 0);
        Lanes reached = 0;
        for (Span<Lanes>& gap : shadows) {
            // Rounding must leave no light in a shadow that reaches either end.
            const auto angle = [&](Lanes distance, Lanes least) {
                const Lanes own = select(distance > start, angle_at(distance - start), 0);
                return select(distance < end, min(max(own, least), whole), whole);
            };
            const Lanes from = angle(gap.near, reached);
            lit_ = lit_ + (from - reached);
            reached = angle(gap.far, from);
            gap = {lit_, reached - from};
        }
        lit_ = lit_ + (whole - reached);
    }

    Mask has_light() const { return lit_ > 0; }
    Lanes sample(Lanes u) const {
        const Lanes lit = u * lit_;
        Lanes angle = lit;
        for (const Span<Lanes>& gap : gaps_) angle = angle + select(gap.near <= lit, gap.far, 0);
        const Lanes sine = sin(angle), cosine = cos(angle);
        return start_squared_ * sine / (miss_ * cosine + closest_ * sine);
    }
    Lanes density_times_r_squared() const { return miss_ / lit_; }  // per unit length

private:
    Lanes angle_at(Lanes distance) const {
        return atan2(miss_, start_squared_ / distance - closest_);
    }

    Lanes closest_, miss_, start_squared_;
    Lanes lit_;  // the angle that is in no shadow
    std::span<const Span<Lanes>> gaps_;
};

struct LightLanes {
    Vec3Lanes position, normal;
};

// A sample of the light, and where its result goes.
struct Connection {
    PixelBlock& block;
    std::int64_t pass;
    CameraRay ray;
    LightLanes target;
};

class Connector {
public:
    static constexpr int equiangular_samples = 7;  // for each free-flight sample

    // `weight` makes up for the passes in which this light is not used.
    Connector(const Stage& stage, const Light& light, float weight, std::uint64_t stream,
              Sink& sink)
        : stage_(stage),
          has_surface_(light.has_surface()),
          surface_(light.position.surface),
          radius_(static_cast<float>(light.radius)),
          corner_(stage.local(light.quad ? light.quad->corner : light.position)),
          intensity_(light.peak_intensity().as<float>() * weight),
          spot_(light),
          stream_(stream),
          sink_(sink),
          threshold_(sink.threshold()) {
        if (!light.quad) return;
        u_ = light.quad->u.as<float>();
        v_ = light.quad->v.as<float>();
        normal_ = light.quad->normal.as<float>();
    }

    LightLanes point(Lanes u, Lanes v) const {  // uniform in area
        if (radius_ == 0) return {corner_ + u_ * u + v_ * v, normal_.as<Lanes>()};
        const auto [x, y] = on_circle(v);
        const Lanes sine = 2 * sqrt(u * (1 - u));
        const Vec3Lanes normal{x * sine, y * sine, 1 - 2 * u};
        return {corner_ + normal * radius_, normal};
    }

    // Scattering in the fog, at several distances that are combined by the balance heuristic.
    // Returns whether any lane had fog to light.
    bool in_fog(const Connection& c, Span<Lanes> fog, Shadows& shadows, const Corridor& corridor,
                Lanes u) {
        const Vec3Lanes& d = c.ray.direction;
        const Vec3Lanes to_light = c.target.position - c.ray.origin;
        const Lanes eye_side = fog.near;
        const Lanes height = -dot(c.target.normal, to_light), climb = dot(c.target.normal, d);
        if (has_surface_) {  // only the stretch in front of the emitter
            const Lanes level = -height / climb;
            fog = fog.overlap({select(climb >= 0, level, 0), select(climb >= 0, infinity, level)});
        }
        const Lanes closest = dot(to_light, d);
        const Vec3Lanes beside = to_light - d * closest;
        // The small term, below the rounding of `beside`, keeps a ray through the light finite.
        const Lanes miss_squared = dot(beside, beside) + 1e-15F * closest * closest;
        if (spot_) [[unlikely]] {
            const Span<Lanes> lit = spot_.lit(-beside, sqrt(miss_squared), d);
            fog = fog.overlap({closest + lit.near, closest + lit.far});
        }
        Mask active = fog.far > fog.near;
        if (!any(active)) return false;

        const Lanes length = fog.far - fog.near;
        const FreeFlight<Lanes> flight(stage_.sigma_t.mean(), length);
        std::array<Lanes, equiangular_samples + 1> steps;
        steps.back() = flight.sample(u);
        const auto hidden = shadows.along(c.target.position, -to_light, d, fog);
        Mask flight_is_lit = active;
        for (const Span<Lanes>& span : hidden) {
            const Lanes distance = fog.near + steps.back();
            flight_is_lit = flight_is_lit && (distance < span.near || distance > span.far);
        }

        Equiangular equiangular(closest - fog.near, sqrt(miss_squared), length);
        equiangular.leave_out(hidden, fog.near, fog.far);
        active = active && equiangular.has_light();
        if (!any(active)) return false;
        const Lanes equiangular_density =
            equiangular_samples * equiangular.density_times_r_squared();
        for (int i = 0; i < equiangular_samples; ++i) {
            steps[i] = equiangular.sample((u + i) * (1.0F / equiangular_samples));
        }
        steps.back() = select(flight_is_lit, steps.back(), -length);
        for (const Lanes& step : steps) {
            const Lanes distance = fog.near + step, past = distance - closest;
            const Lanes r_squared = miss_squared + past * past;
            const Lanes r = sqrt(r_squared), inverse_r = 1 / r;
            const Leg leg{c.target.position, (d * past - beside) * inverse_r, r};
            const Mask open = corridor.open(leg, active && step >= 0 && step < length, mesh_rays);

            const Lanes falloff = has_surface_ ? max((height + climb * distance) * inverse_r, 0)
                                  : spot_      ? spot_.falloff(leg.direction)
                                               : 1;
            const Lanes phase = henyey_greenstein(stage_.g, -past * inverse_r);
            const Lanes density = equiangular_density + flight.density(step) * r_squared;
            const RgbLanes through =
                stage_.has_grid
                    ? track(c, distance, leg, true, open)
                    : transmittance(stage_, distance - eye_side + corridor.fog_length(leg));
            const RgbLanes sample =
                where(open, through * (intensity_ * stage_.sigma_s) * (falloff * phase / density));
            if (c.block.add(sample, threshold_)) [[unlikely]] {
                c.block.report(sink_, "fog", c.pass, sample,
                               {{"camera_distance", distance},
                                {"light_distance", r},
                                {"cosine", -past * inverse_r},
                                {"density", density / r_squared},
                                {"transmittance", through.mean()}});
                threshold_ = sink_.threshold();
            }
        }
        return true;
    }

    // Reflection from one diffuse sphere or quad, which the `active` lanes see at `depth`.
    void on_surface(const Connection& c, Mask active, Lanes depth, Lanes eye_fog,
                    const Surface& surface, const Corridor& corridor) {
        const Vec3Lanes& d = c.ray.direction;
        Vec3Lanes normal = normal_at(stage_, surface.shape, c.ray.origin + d * depth);
        normal = normal * select(dot(normal, d) < 0, 1, -1);
        reflect(c, active, depth, eye_fog, {-d, normal, normal, surface.material.color.as<Lanes>()},
                corridor,
                [&](const Leg& leg, Mask lit) { return corridor.open(leg, lit, mesh_rays); });
    }

    // The same from diffuse meshes.
    [[gnu::noinline, gnu::flatten]] void on_meshes(const Connection& c, const MeshPoints& points,
                                                   Lanes eye_fog, const Corridor& corridor) {
        BsdfOf<Lanes> bsdf{-c.ray.direction, points.normal, points.shading, points.color};
        bsdf.bent = true;
        reflect(c, points.color.sum() > 0, points.depth, eye_fog, bsdf, corridor,
                [&](const Leg& leg, Mask lit) {
                    lit = corridor.past_shapes(leg, lit);
                    mesh_rays += count(lit);
                    const Vec3Lanes end =
                        among_meshes(stage_, c.target.position, surface_, leg.origin);
                    const MeshRays way{points.start, end - points.start, 1};
                    return lit && !way.blocked(*stage_.scene.meshes().tree, lit);
                });
    }

    std::uint64_t tracked = 0, mesh_rays = 0;

private:
    // `open_of(leg, lit)` gives those of the `lit` lanes that see the light.
    template <class Open>
    void reflect(const Connection& c, Mask active, Lanes depth, Lanes eye_fog,
                 const BsdfOf<Lanes>& bsdf, const Corridor& corridor, const Open& open_of) {
        const Vec3Lanes position = c.ray.origin + c.ray.direction * depth;
        const Lanes r = length(c.target.position - position);
        const Leg leg{position, (c.target.position - position) * (1 / r), r};
        const RgbLanes reflected = bsdf.evaluate(leg.direction).value;
        const Lanes falloff = has_surface_ ? -dot(c.target.normal, leg.direction)
                              : spot_      ? spot_.falloff(-leg.direction)
                                           : 1;
        const Mask open = open_of(leg, active && reflected.sum() > 0 && falloff > 0);
        const bool in_glass = stage_.scene.camera().position.in_glass();
        const RgbLanes through =
            stage_.has_grid && !in_glass
                ? track(c, depth, leg, false, open)
                : transmittance(stage_, in_glass ? 0 : eye_fog + corridor.fog_length(leg));
        const RgbLanes sample = where(open, through * reflected * intensity_ * (falloff / (r * r)));
        if (c.block.add(sample, threshold_)) [[unlikely]] {
            c.block.report(sink_, "surface", c.pass, sample,
                           {{"camera_distance", depth},
                            {"light_distance", r},
                            {"cosine", dot(bsdf.shading, leg.direction)},
                            {"transmittance", through.mean()}});
            threshold_ = sink_.threshold();
        }
    }

    RgbLanes track(const Connection& c, Lanes distance, const Leg& leg, bool scatters, Mask open) {
        const std::array legs{Leg{c.ray.origin, c.ray.direction, distance}, leg};
        tracked += count(open);
        return through_grid(stage_, {legs, scatters}, open, c.block, derive(stream_, c.pass));
    }

    const Stage& stage_;
    bool has_surface_;
    int surface_;
    float radius_;  // of a sphere light
    Vec3f corner_, u_, v_, normal_;
    Rgbf intensity_;
    Spot spot_;
    std::uint64_t stream_;  // for tracking
    Sink& sink_;
    float threshold_;
};

}  // namespace coarea
