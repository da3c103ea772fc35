#pragma once

#include <coarea/kit/direct_family.hpp>

namespace coarea {

// J is t^2 times the cosine between the ray and the radius. The t^2 is kept in the power, where
// it cannot overflow, so that `fold` is the cosine squared.
class Shell : public SheetBase {
public:
    static constexpr bool curved = true;
    struct Seen {
        Vec3Lanes direction, moment;  // about the centre, in radii
    };

    Shell(const Stage& stage, const Vec3& center, double radius, const std::optional<Quad>& emitter)
        : center_(stage.local(center)), radius_(radius), inverse_radius_(1 / radius) {
        if (emitter) emitter_normal_ = emitter->normal.as<float>();
    }

    Seen see(const Line& line) const {
        const Vec3Lanes moment = coarea::cross(line.direction, center_);
        return {line.direction, (line.central ? moment : moment + line.moment) * inverse_radius_};
    }
    static Lanes fold(const Seen& a, const Seen& b) {
        return dot(a.direction, b.direction) - dot(a.moment, b.moment);
    }

    template <class Visit>
    void cross(const CameraRay& ray, const Seen& seen, Lanes cosine, const Visit& visit) const {
        const Lanes closest = dot(center_ - ray.origin, ray.direction);
        const Vec3Lanes aside = coarea::cross(ray.direction, seen.moment);
        for (const Lanes along : {cosine, -cosine}) {
            visit(Crossing{closest + radius_ * along, radius_, aside + ray.direction * along, along,
                           along});
        }
    }

    Arrival arrive(const Crossing& at, const CameraRay& /*ray*/, Mask active) const {
        if (!emitter_normal_) return {active};
        const Lanes falloff = dot(*emitter_normal_, at.direction);
        return {active && falloff > 0, falloff};
    }

private:
    Vec3f center_;
    float radius_, inverse_radius_;
    std::optional<Vec3f> emitter_normal_;
};

class Shells : public DirectFamily {
public:
    using DirectFamily::DirectFamily;
    using Sheet = Shell;

    void draw(SobolSampler& sampler, const Wavelength& /*wavelength*/,
              std::vector<Sheet>& sheets) const {
        if (is_empty()) return;
        const auto [lamp, u] = pick(sampler);
        const double radius = lamp.sample_distance(u);
        lamp.label(sheets.emplace_back(stage_, stage_.scene.sample_point(lamp.light, sampler),
                                       radius, lamp.light.quad),
                   1 / (lamp.distance_density(radius) * square(radius)));
    }

    Lanes rate(const DirectPath& path) const {
        const Lamp& lamp = lamp_of(path);
        return lamp.probability * lamp.distance_density(path.travel) * square(path.travel) *
               abs(dot(path.direction, path.camera));
    }
};

}  // namespace coarea
