#pragma once

#include <coarea/kit/direct_family.hpp>
#include <coarea/kit/plane_sheet.hpp>

namespace coarea {

// The half-plane is swept here by its Cartesian coordinates, away from the axis and along it.
// Their area element is t / sin(theta) times that of the polar cosine and the distance.
class Disk : public PlaneSheet {
public:
    Disk(const Stage& stage, const Vec3& center, const Vec3& outward, const Vec3& axis,
         bool is_quad)
        : PlaneSheet(stage, center, outward, axis),
          outward_(outward.as<float>()),
          axis_(axis.as<float>()),
          is_quad_(is_quad) {}

    template <class Visit>
    void cross(const CameraRay& ray, Seen /*seen*/, Lanes /*jacobian*/, const Visit& visit) const {
        Crossing at = meet(ray);
        at.inside = at.a > 0 && (is_quad_ ? at.b > 0 : all_lanes());
        at.travel = sqrt(at.a * at.a + at.b * at.b);
        at.direction = (outward_ * at.a + axis_ * at.b) * (1 / at.travel);
        at.cosine = dot(at.direction, ray.direction);
        visit(at);
    }

    Arrival arrive(const Crossing& at, const CameraRay& /*ray*/, Mask active) const {
        const Lanes inverse = 1 / at.travel;
        return {active, at.a * inverse * inverse * (is_quad_ ? at.b * inverse : 1)};
    }

private:
    Vec3f outward_, axis_;
    bool is_quad_;
};

class Disks : public DirectFamily {
public:
    using DirectFamily::DirectFamily;
    using Sheet = Disk;

    void draw(SobolSampler& sampler, const Wavelength& /*wavelength*/,
              std::vector<Sheet>& sheets) const {
        if (is_empty()) return;
        const auto [lamp, turn] = pick(sampler);
        lamp.label(sheets.emplace_back(stage_, stage_.scene.sample_point(lamp.light, sampler),
                                       direction_about(lamp.axis, 0, turn), lamp.axis,
                                       lamp.light.quad.has_value()),
                   2 * pi);
    }

    Lanes rate(const DirectPath& path) const {
        const Lamp& lamp = lamp_of(path);
        const Vec3Lanes around =
            cross(lamp.axis.as<float>(), path.direction);  // sine times phi_hat
        const Lanes sine_squared = dot(around, around);
        const Lanes jacobian = path.travel * abs(dot(around, path.camera)) / sine_squared;
        return select(sine_squared > 0, lamp.probability / (2 * pi) * jacobian, 0);
    }
};

}  // namespace coarea
