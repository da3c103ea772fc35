// Airlight of point lights, from fresh cones about the vertical for each ray.
#include "faulty.hpp"

namespace coarea {
namespace {

enum class Fault : std::uint8_t { none, crossed_sheets, clamped_cosine, sheet_cutoff };

class FaultyCone final : public Faulty<Fault> {
public:
    FaultyCone() : Faulty({"none", "crossed-sheets", "clamped-cosine", "sheet-cutoff"}) {}

    Coverage covers() const override { return unbiased("P V E", basic_scenes); }

    Rgb radiance(const Scene& scene, const Ray& ray, Sampler& sampler) const override {
        constexpr int sheets = 16;
        const auto hit = scene.intersect(ray);
        const Span<double> fog = scene.fog_along(ray, hit ? hit->distance : infinity);
        const double offset = sampler.next();
        Rgb total;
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
        Rgb sum;
        for (const double s : {q / a, c / q}) {
            const Vec3 arm = o + d * s;
            if (!(s > fog.near && s < fog.far) || arm.y * mu < 0) continue;
            const double t = length(arm), cosine = dot(arm, d) / t;
            const double jacobian = t * abs(mu * cosine - d.y);
            if (has(Fault::sheet_cutoff) && jacobian < 1e-3 * t * std::sin(theta)) continue;
            sum += scene.transmittance(light.position, ray.at(s), sampler) *
                   medium.transmittance(s - fog.near) * (medium.phase(-cosine) / jacobian);
        }
        const double density = 1 / (pi * std::sin(theta));  // in mu
        return light.emission * medium.sigma_s * sum / density;
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::FaultyCone, "faulty-cone", "Photon cones, with a planted fault.")
