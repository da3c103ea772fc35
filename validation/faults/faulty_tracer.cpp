// An analog path tracer, one channel to a path, made of the scene library's pieces.
#include "faulty.hpp"

namespace coarea {
namespace {

enum class Fault : std::uint8_t {
    none,
    view_cosine,
    double_transmittance,
    fog_in_glass,
    no_internal_reflection,
    index_once,
    bounce_limit
};

class FaultyTracer final : public Faulty<Fault> {
public:
    FaultyTracer()
        : Faulty({"none", "view-cosine", "double-transmittance", "fog-in-glass",
                  "no-internal-reflection", "index-once", "bounce-limit"}) {}

    Coverage covers() const override {
        Features features = basic_scenes;
        features.erase("dispersion");
        return unbiased("A .* E", features);
    }

    Rgb radiance(const Scene& scene, const Ray& ray, Sampler& sampler) const override {
        return {follow(scene, ray, 0, sampler), follow(scene, ray, 1, sampler),
                follow(scene, ray, 2, sampler)};
    }

private:
    double follow(const Scene& scene, Ray ray, int channel, Sampler& sampler) const {
        const Medium& medium = scene.medium();
        const double sigma = medium.sigma_t()[channel];
        double weight = 1;
        for (int bounce = 0; !has(Fault::bounce_limit) || bounce <= 12; ++bounce) {
            const auto hit = scene.intersect(ray);
            Ray foggy = ray;
            if (has(Fault::fog_in_glass)) foggy.origin.glass = no_glass;
            const Span<double> fog = scene.fog_along(foggy, hit ? hit->distance : infinity);
            const double flight = -std::log(sampler.next()) / sigma;
            if (has(Fault::double_transmittance)) {
                weight *= medium.transmittance(min(flight, fog.length()))[channel];
            }
            if (flight < fog.length()) {
                if (sampler.next() * sigma > medium.sigma_s[channel]) break;
                const double u = sampler.next(), turn = sampler.next();
                ray = {ray.at(fog.near + flight), medium.sample_phase(ray.direction, u, turn)};
                continue;
            }
            if (!hit) break;
            if (hit->surface->light >= 0) {
                const Light& light = scene.lights()[hit->surface->light];
                const double cosine = light.falloff(-ray.direction);
                if (has(Fault::view_cosine) && bounce == 0) weight *= cosine;
                return cosine > 0 ? weight * light.emission[channel] : 0;
            }
            if (sampler.next() > hit->surface->material.color[channel]) break;
            weight *= leave(*hit, ray, sampler);
        }
        return 0;
    }

    // Turns the ray at a surface, and returns the factor on its weight.
    double leave(const Hit& hit, Ray& ray, Sampler& sampler) const {
        const Material& material = hit.surface->material;
        const Vec3 travel = ray.direction;
        const bool entering = dot(travel, hit.normal) < 0;
        const Vec3 normal = entering ? hit.normal : -hit.normal;
        ray = {hit.position, reflect(travel, normal)};
        if (!material.is_specular()) {
            const double u = sampler.next(), turn = sampler.next();
            ray.direction = sample_cosine(normal, u, turn);
        }
        if (!material.is_glass()) return 1;

        const double eta = entering ? material.ior : 1 / material.ior;
        const Fresnel fresnel = Fresnel::at(-dot(travel, normal), eta);
        if (sampler.next() < fresnel.reflectance) {
            return has(Fault::no_internal_reflection) && !entering ? 0 : 1;
        }
        ray.direction = refract(travel, normal, eta, fresnel.cos_transmitted);
        ray.origin.glass = hit.beyond;
        return has(Fault::index_once) && !entering ? 1 : 1 / square(eta);
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::FaultyTracer, "faulty-tracer", "A path tracer, with a planted fault.")
