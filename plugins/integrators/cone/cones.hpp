#pragma once

#include <coarea/kit/direct_family.hpp>
#include <coarea/kit/revolved_sheet.hpp>

namespace coarea {

class Cones : public DirectFamily {
public:
    using DirectFamily::DirectFamily;

    struct Sheet : RevolvedSheet {
        using RevolvedSheet::RevolvedSheet;
        static Arrival arrive(const Crossing& /*at*/, const CameraRay& /*ray*/, Mask active) {
            return {active};
        }
    };

    // The density per radian follows the emitter's cosine, and leaves out the solid angle's sine,
    // because J has that factor too.
    void draw(SobolSampler& sampler, const Wavelength& /*wavelength*/,
              std::vector<Sheet>& sheets) const {
        if (is_empty()) return;
        const auto [lamp, u] = pick(sampler);
        const bool is_quad = lamp.light.quad.has_value();
        const Meridian direction =
            is_quad ? Meridian{sqrt(1 - u * u), u} : Meridian::at_angle(pi * u);
        lamp.label(sheets.emplace_back(stage_, stage_.scene.sample_point(lamp.light, sampler),
                                       lamp.axis, Meridian{0, 0}, direction),
                   direction.r * (is_quad ? 1 : pi));
    }

    Lanes rate(const DirectPath& path) const {
        const Lamp& lamp = lamp_of(path);
        const Vec3Lanes around =
            cross(lamp.axis.as<float>(), path.direction);  // sine times phi_hat
        const Lanes per_radian = lamp.light.quad ? lamp.falloff(path.direction) : 1 / pi;
        const Lanes sine = length(around);
        const Lanes facing = abs(dot(cross(around, path.direction), path.camera)) / sine;
        return select(sine > 0, lamp.probability * per_radian * path.travel * facing, 0);
    }
};

}  // namespace coarea
