// Single scattering, by connecting one free-flight point on each camera ray to a light.
#include <atomic>

#include "faulty.hpp"

namespace coarea {
namespace {

enum class Fault : std::uint8_t {
    none,
    no_emitter_cosine,
    light_cutoff,
    no_shadow_ray,
    negated_g,
    swapped_channels,
    shifted_image,
    extra_draw,
    stale_state
};

Ray one_pixel_over(Ray ray, const Camera& camera) {
    const Vec3 step = camera.right * camera.pixel_size;
    if (camera.orthographic) return {{ray.origin + step}, ray.direction};
    return {ray.origin, normalize(ray.direction + step * dot(ray.direction, camera.forward))};
}

// The size of a table that is grown for each scene's lights, and never shrunk.
std::size_t table_size(const Scene& scene) {
    static std::atomic<std::size_t> size = 0;
    if (size < scene.lights().size()) size = scene.lights().size();
    return size;
}

class FaultyNee final : public Faulty<Fault> {
public:
    FaultyNee()
        : Faulty({"none", "no-emitter-cosine", "light-cutoff", "no-shadow-ray", "negated-g",
                  "swapped-channels", "shifted-image", "extra-draw", "stale-state"}) {}

    Coverage covers() const override { return unbiased("L V E", basic_scenes); }

    Rgb radiance(const Scene& scene, const Ray& ray, Sampler& sampler) const override {
        if (has(Fault::extra_draw)) sampler.next();
        if (has(Fault::stale_state)) {
            for (auto slot = scene.lights().size(); slot < table_size(scene); ++slot) {
                sampler.next();
            }
        }
        const auto scatter = scene.sample_scatter(
            has(Fault::shifted_image) ? one_pixel_over(ray, scene.camera()) : ray, sampler);
        if (!scatter) return {};
        const LightSample light = scene.sample_light(scatter->position, sampler);
        const double cosine = light.light ? light.light->falloff(-light.direction) : 0;
        if (cosine <= (has(Fault::light_cutoff) ? 0.05 : 0)) return {};

        Rgb value = scatter->weight * light.weight *
                    scatter->phase(has(Fault::negated_g) ? -light.direction : light.direction);
        if (has(Fault::no_emitter_cosine)) value = value / cosine;
        if (has(Fault::no_shadow_ray)) {
            const double distance = length(light.position - scatter->position);
            const Ray shadow{scatter->position, light.direction};
            value *= scene.medium().transmittance(scene.fog_along(shadow, distance).length());
        } else {
            value *= scene.transmittance(scatter->position, light.position, sampler);
        }
        if (has(Fault::swapped_channels)) std::swap(value.r, value.b);
        return value;
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::FaultyNee, "faulty-nee", "Light sampling, with a planted fault.")
