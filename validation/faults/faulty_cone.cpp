// Airlight of point lights, from fresh cones about the vertical for each ray. Where a ray grazes
// its cone the weight has no bound, so that part is left to a connection to the light.
#include "faulty.hpp"

namespace coarea {
namespace {

enum class Fault : std::uint8_t { none, crossed_sheets, clamped_cosine, sheet_cutoff };

// Of the cone through the end of `arm`, for a ray along d.
double jacobian(const Vec3& arm, const Vec3& d) {
    return abs(arm.y * dot(arm, d) - d.y * dot(arm, arm)) / length(arm);
}

bool grazes(const Vec3& arm, const Vec3& d) {
    return jacobian(arm, d) < 0.1 * std::hypot(arm.x, arm.z);
}

class FaultyCone final : public Faulty<Fault> {
public:
    FaultyCone() : Faulty({"none", "crossed-sheets", "clamped-cosine", "sheet-cutoff"}) {}

    Coverage covers() const override { return unbiased("P V E", basic_scenes); }

    Rgb radiance(const Scene& scene, const Ray& ray, Sampler& sampler) const override {
        constexpr int sheets = 16;
        const auto hit = scene.intersect(ray);
        const Span<double> fog = scene.fog_along(ray, hit ? hit->distance : infinity);
        const double offset = sampler.next();
        Rgb total = has(Fault::sheet_cutoff) ? Rgb{} : connect(scene, ray, sampler);
        for (const Light& light : scene.lights()) {
            if (light.quad) continue;
            Rgb sum;
            int crossed = 0;
            for (int sheet = 0; sheet < sheets; ++sheet) {
                const double theta = pi * (sheet + offset) / sheets;
                const Rgb value = gather(scene, ray, fog, light, theta, sampler);
                crossed += value.sum() > 0 ? 1 : 0;
                sum += value;
            }
            if (crossed > 0) total += sum / (has(Fault::crossed_sheets) ? crossed : sheets);
        }
        return total;
    }

private:
    static Rgb connect(const Scene& scene, const Ray& ray, Sampler& sampler) {
        const auto scatter = scene.sample_scatter(ray, sampler);
        if (!scatter) return {};
        const LightSample light = scene.sample_light(scatter->position, sampler);
        if (!light.light || light.light->quad) return {};
        if (!grazes(scatter->position - light.position, ray.direction)) return {};
        return scatter->weight * scatter->phase(light.direction) * light.weight *
               scene.transmittance(scatter->position, light.position, sampler);
    }

    Rgb gather(const Scene& scene, const Ray& ray, Span<double> fog, const Light& light,
               double theta, Sampler& sampler) const {
        const double limit = has(Fault::clamped_cosine) ? 0.9999 : 1;
        const double mu = std::clamp(std::cos(theta), -limit, limit);
        const Vec3 o = ray.origin - light.position, d = ray.direction;
        const double a = d.y * d.y - mu * mu, b = o.y * d.y - mu * mu * dot(o, d);
        const double c = o.y * o.y - mu * mu * dot(o, o);
        if (b * b <= a * c) return {};
        const double q = -(b + std::copysign(sqrt(b * b - a * c), b));

        const Medium& medium = scene.medium();
        const double density = 1 / (pi * std::sin(theta));  // in mu
        Rgb sum;
        for (const double s : {q / a, c / q}) {
            const Vec3 arm = o + d * s;
            const bool in_fog = s > fog.near && s < fog.far;
            if (!in_fog || arm.y * mu < 0 || grazes(arm, d)) continue;
            sum += scene.transmittance(light.position, ray.at(s), sampler) *
                   medium.transmittance(s - fog.near) *
                   (medium.phase(-dot(normalize(arm), d)) / (density * jacobian(arm, d)));
        }
        return light.emission * medium.sigma_s * sum;
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::FaultyCone, "faulty-cone", "Photon cones, with a planted fault.")
