// Single scattering, by connecting one free-flight point on each camera ray to a light.
#include <coarea/kit/ray_integrator.hpp>

class Estimator final : public coarea::RayIntegrator {
public:
    coarea::Coverage covers() const override {
        return coarea::unbiased("L V E", coarea::basic_scenes);
    }

    coarea::Rgb radiance(const coarea::Scene& scene, const coarea::Ray& ray,
                         coarea::Sampler& sampler) const override {
        const auto scatter = scene.sample_scatter(ray, sampler);
        if (!scatter) return {};
        const auto light = scene.sample_light(scatter->position, sampler);
        return scatter->weight * scatter->phase(light.direction) * light.weight *
               scene.transmittance(scatter->position, light.position, sampler);
    }
};

COAREA_PLUGIN(Estimator, "@NAME@", "Single scattering.")
