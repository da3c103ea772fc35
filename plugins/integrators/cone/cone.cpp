// Single scattering by photon cones: draw a point on a light and a polar angle, and sweep the
// azimuth and the distance. The axis is a quad light's normal, or the camera's vertical.
#include <coarea/kit/distribution.hpp>
#include <coarea/kit/revolved_sheet.hpp>
#include <coarea/kit/sheet_integrator.hpp>

namespace coarea {
namespace {

class Cones {
public:
    struct Sheet : RevolvedSheet {
        using RevolvedSheet::RevolvedSheet;
        static Arrival arrive(const Crossing& /*at*/, Mask active) { return {active}; }
    };

    Cones(const Stage& stage, const PathSet& paths) : stage_(stage) {
        for (const Light& light : stage.scene.lights()) {
            const bool wanted = paths.contains({light.event, Alphabet::volume, Alphabet::eye});
            by_power_.add(wanted ? light.power().sum() : 0);
            sources_.push_back({light.shape(), light.position.surface});
        }
    }

    const std::vector<Source>& sources() const { return sources_; }

    std::optional<Sheet> draw(SobolSampler& sampler) const {
        if (by_power_.total() == 0) return std::nullopt;
        const auto [index, probability, u] = by_power_.pick(sampler.next());
        const Light& light = stage_.scene.lights()[index];
        const Vec3 apex = stage_.scene.sample_point(light, sampler);
        const Vec3 axis = light.quad ? light.quad->normal : -stage_.scene.camera().down;
        // The density per radian follows the emitter's cosine, and leaves out the solid angle's
        // sine, because J has that factor too.
        const Meridian direction =
            light.quad ? Meridian{sqrt(1 - u * u), u} : Meridian::at_angle(pi * u);
        const double cosine_over_density = light.quad ? 1 : pi;

        Sheet sheet(stage_, apex, axis, {0, 0}, direction);
        sheet.power = (light.peak_intensity() * (direction.r * cosine_over_density / probability))
                          .as<float>();
        sheet.source = static_cast<int>(index);
        return sheet;
    }

private:
    const Stage& stage_;
    Distribution by_power_;
    std::vector<Source> sources_;
};

class Cone final : public SheetIntegrator<Cones> {
public:
    Coverage covers() const override { return sheets_over("L V E"); }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Cone, "cone", "Single scattering by photon cones.")
