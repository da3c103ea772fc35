// The sheet of a ray that leaves a ball, and its image in a flat mirror.
#pragma once

#include <coarea/kit/revolved_sheet.hpp>

#include "legs.hpp"

namespace coarea {

struct MeridianLeg {
    Meridian start, direction;
    double length;
};

// A chord of a ball, or the gap between two.
struct InnerLeg : MeridianLeg {
    const Corridor* corridor;
    bool in_fog;
};

// A path in the meridian plane, whose origin is the centre of the route's first ball.
struct Trail {
    const Route* route;
    const Approach* approach;
    Vec3 pivot, axis;
    MeridianLeg first;
    std::vector<InnerLeg> inner;  // but for chords that nothing can block
    Meridian start, direction;    // of the ray that leaves the last ball
};

class HourglassSheet : public RevolvedSheet {
public:
    // With a mirror, the sheet is the trail's image, and the legs before it stay where they are.
    HourglassSheet(const Stage& stage, const Trail& trail, const Quad* mirror = nullptr)
        : RevolvedSheet(stage, mirror ? mirrored_point(*mirror, trail.pivot) : trail.pivot,
                        mirror ? mirrored_direction(*mirror, trail.axis) : trail.axis, trail.start,
                        trail.direction),
          approach_(trail.approach),
          real_frame_(frame()),
          real_pivot_(stage.local(trail.pivot)),
          first_(trail.first),
          inner_(trail.inner) {
        if (mirror) {
            for (Vec3f* each : {&real_frame_.x, &real_frame_.y, &real_frame_.z}) {
                *each = mirrored_direction(*mirror, each->as<double>()).as<float>();
            }
        }
        if (!trail.route->seen.quad) return;
        const Vec3 normal = real_frame_.to_local(trail.route->seen.quad->normal);
        const auto [z, r] = first_.direction;
        emitter_ = Vec3{normal.x * r, normal.y * r, normal.z * z}.as<float>();
    }

    Arrival arrive(const Crossing& at, const CameraRay& /*ray*/, Mask active,
                   LegList* legs = nullptr) const {
        const Lanes cosine = emitter_.z + emitter_.x * at.cos_azimuth + emitter_.y * at.sin_azimuth;
        const Arrival arrival =
            approach_->is_free() && !legs
                ? Arrival{active, max(cosine, 0), first_.length}
                : approach_->arrive(place(first_, at.cos_azimuth, at.sin_azimuth), cosine, active,
                                    legs);
        if (inner_.empty()) [[likely]] {
            return arrival;
        }
        return through_inner_legs(at.cos_azimuth, at.sin_azimuth, arrival, legs);
    }

private:
    Leg place(const MeridianLeg& leg, Lanes cosine, Lanes sine) const {
        const Vec3Lanes outward = real_frame_.x * cosine + real_frame_.y * sine;
        const auto turn = [&](float z, float r) { return outward * r + real_frame_.z * z; };
        return {real_pivot_ + turn(leg.start.z, leg.start.r),
                turn(leg.direction.z, leg.direction.r), leg.length};
    }

    [[gnu::noinline]] Arrival through_inner_legs(Lanes cosine, Lanes sine, Arrival arrival,
                                                 LegList* legs) const {
        for (const InnerLeg& leg : inner_) {
            if (!any(arrival.open)) break;
            const Leg placed = place(leg, cosine, sine);
            if (leg.in_fog) {
                travel(*leg.corridor, placed, arrival, legs);
            } else {
                arrival.open = leg.corridor->open(placed, arrival.open);
            }
        }
        return arrival;
    }

    const Approach* approach_;
    Basis<float> real_frame_;
    Vec3f real_pivot_;
    MeridianLeg first_;
    Vec3f emitter_{0, 0, 1};  // its cosine is x cos(azimuth) + y sin(azimuth) + z
    std::vector<InnerLeg> inner_;
};

// The part of a sheet's image that lies beyond the mirror. Its last leg starts on the mirror.
class ReflectedSheet : public HourglassSheet {
public:
    struct Crossing : RevolvedSheet::Crossing {
        Leg to_mirror;
    };

    ReflectedSheet(const Stage& stage, const Trail& trail, const Bounce& bounce)
        : HourglassSheet(stage, trail, &bounce.quad()), bounce_(&bounce) {}

    template <class Visit>
    void cross(const CameraRay& ray, const Seen& seen, Lanes jacobian, const Visit& visit) const {
        RevolvedSheet::cross(ray, seen, jacobian, [&](RevolvedSheet::Crossing at) {
            Leg leg{ray.origin + ray.direction * at.distance - at.direction * at.travel,
                    at.direction, at.travel};
            leg.length = bounce_->distance(leg);
            at.travel = at.travel - leg.length;  // exactly 0 for a miss
            visit(Crossing{at, leg});
        });
    }

    Arrival arrive(const Crossing& at, const CameraRay& ray, Mask active,
                   LegList* legs = nullptr) const {
        Arrival arrival = HourglassSheet::arrive(at, ray, active, legs);
        bounce_->arrive(at.to_mirror, arrival, legs);
        return arrival;
    }

private:
    const Bounce* bounce_;
};

}  // namespace coarea
