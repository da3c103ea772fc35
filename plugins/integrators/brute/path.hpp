// One path, followed from the eye until it happens on a light.
#pragma once

#include <coarea/scene/scene.hpp>

#include "physics.hpp"

namespace coarea::brute {

struct Setting {
    const Scene& scene;
    PathSet from_eye;
    bool emitter_included;
};

class Path {
public:
    // `log` takes a line for each vertex, if it is not null.
    Path(const Setting& setting, Pixel pixel, std::uint64_t seed, Sink* log)
        : setting_(setting), random_(seed), log_(log), state_(setting.from_eye.start()) {
        const double x = pixel.x + random_(), y = pixel.y + random_();
        ray_ = setting.scene.camera().ray(x, y);
        channel_ = static_cast<int>(3 * random_());
        record(Alphabet::eye, 1);
    }

    Rgb radiance() {
        const Medium& medium = setting_.scene.medium();
        const Rgb extinction = medium.sigma_s + medium.sigma_a;
        while (state_ != PathSet::dead && survives()) {
            ++segments_;
            const auto hit = setting_.scene.intersect(ray_);
            const Span<double> fog = fog_span(medium, ray_, hit ? hit->distance : infinity);
            const double sigma = extinction[channel_];
            const double flight = sigma > 0 ? -std::log(random_()) / sigma : infinity;
            if (flight < fog.length()) {
                const Rgb transmittance = attenuation(extinction, flight);
                fly(flight, medium.sigma_s * transmittance, extinction * transmittance);
                scatter(fog.near + flight, medium.g);
                continue;
            }
            if (!hit) break;
            const Rgb transmittance = attenuation(extinction, fog.length());
            fly(fog.length(), transmittance, transmittance);
            ray_.origin = hit->position;
            if (hit->surface->light >= 0) return emitted(*hit);
            bounce(*hit);
        }
        return {};
    }

    std::uint64_t segments() const { return segments_; }

private:
    // Survival follows the weight. Lossless paths may never end, so deep ones are thinned too,
    // but only as 1 / depth^2: any faster, and their weights would outgrow their rarity.
    bool survives() {
        constexpr std::uint64_t deep = 1024;
        const auto n = static_cast<double>(segments_);
        const double survival =
            std::min(weight_.peak(), 1.0) * (segments_ < deep ? 1 : square(n / (n + 1)));
        if (random_() >= survival) return false;
        weight_ = weight_ / survival;
        return true;
    }

    // One channel draws all of a path's flights. The path's density is the mean of what the
    // three would have given it, so that no channel's weight can grow beyond 3.
    void fly(double distance, const Rgb& value, const Rgb& densities) {
        const double density = (likelihood_ * densities).mean();
        likelihood_ = likelihood_ * densities / density;
        weight_ = weight_ * value / density;
        if (log_) {
            log_->trace(fmt::format("    flight {:.6g} in fog, density {:.6g}", distance, density));
        }
    }

    void scatter(double distance, double g) {
        const Vec3 before = ray_.direction;
        ray_ = {ray_.at(distance), scattered_direction(before, g, random_)};
        record(Alphabet::volume, log_ ? phase_density(g, dot(before, ray_.direction)) : 0);
    }

    void bounce(const Hit& hit) {
        const Surface& surface = *hit.surface;
        const bool from_outside = dot(ray_.direction, hit.normal) < 0;
        const Vec3 normal = from_outside ? hit.normal : -hit.normal;
        weight_ *= surface.material.color;
        switch (surface.material.type) {
            case Material::Type::diffuse:
                ray_.direction = diffuse_direction(normal, random_);
                return record(surface.reflection, dot(ray_.direction, normal) / pi);
            case Material::Type::mirror:
                ray_.direction = mirrored(ray_.direction, normal);
                return record(surface.reflection, 1);
            case Material::Type::dielectric: return meet_glass(surface, normal, from_outside);
        }
    }

    void meet_glass(const Surface& glass, const Vec3& normal, bool from_outside) {
        if (glass.material.disperses() && !dispersed_) {
            wavelength_ = Wavelength::sample(random_());
            dispersed_ = true;
            if (log_) log_->trace(fmt::format("    wavelength {:.6g} nm", wavelength_.nanometres));
        }
        const double ior = glass.material.ior_at(wavelength_);
        const double here = from_outside ? 1 : ior;
        const double beyond = from_outside ? ior : 1;
        const Boundary boundary(ray_.direction, normal, here, beyond);
        if (random_() < boundary.reflectance) {
            ray_.direction = mirrored(ray_.direction, normal);
            return record(glass.reflection, boundary.reflectance);
        }
        ray_.direction = boundary.refracted;
        ray_.origin.glass = from_outside ? ray_.origin.surface - glass.face : no_glass;
        compression_ *= square(here / beyond);
        record(glass.refraction, 1 - boundary.reflectance);
    }

    Rgb emitted(const Hit& hit) {
        const Light& light = setting_.scene.lights()[hit.surface->light];
        const double cosine = -dot(ray_.direction, hit.normal);
        record(light.event, 1);
        if (cosine <= 0 || !setting_.from_eye.accepts(state_)) return {};
        Rgb radiance = light.emission;
        if (setting_.emitter_included) {
            // The power, spread over the area and over directions, per projected area.
            const double area = length(cross(light.quad->u, light.quad->v));
            const Rgb power = light.emission * (pi * area);
            radiance = power * (1 / area) * (cosine / pi) / cosine;
        }
        return weight_ * radiance * compression_ * wavelength_.weight;
    }

    // `density` is that of the new direction: per steradian, or a probability if it is specular.
    void record(Symbol event, double density) {
        state_ = setting_.from_eye.step(state_, event);
        if (!log_) return;
        const Vec3& at = ray_.origin;
        const Rgb weight = weight_ * compression_ * wavelength_.weight;
        log_->trace(
            fmt::format("  {} at {:.6g} {:.6g} {:.6g}, density {:.6g}, weight {:.6g} {:.6g} {:.6g}",
                        setting_.from_eye.alphabet()->spell({event}), at.x, at.y, at.z, density,
                        weight.r, weight.g, weight.b));
    }

    const Setting& setting_;
    Random random_;
    Sink* log_;
    PathSet::State state_;
    Ray ray_;
    int channel_;
    Rgb weight_ = Rgb::grey(1);
    Rgb likelihood_ = Rgb::grey(1);  // each channel's density for the path, over their mean
    double compression_ = 1;         // radiance over index^2 is what crosses glass
    Wavelength wavelength_;          // white until the path meets dispersive glass
    bool dispersed_ = false;
    std::uint64_t segments_ = 0;
};

}  // namespace coarea::brute
