// One path, followed from the eye until it happens on a light.
#pragma once

#include <coarea/scene/scene.hpp>

#include "physics.hpp"

namespace coarea::brute {

struct Setting {
    Setting(const Scene& in, PathSet paths, bool included)
        : scene(in), from_eye(std::move(paths)), emitter_included(included) {
        for (const Medium& medium : scene.media()) {
            extinctions += medium.sigma_s + medium.sigma_a;
            double& densest = greatest_density.emplace_back();
            if (!medium.density) continue;
            for (const auto& cell : medium.density->grid().bounds)
                densest = max(densest, cell.most);
        }
    }

    const Scene& scene;
    PathSet from_eye;
    bool emitter_included;
    Rgb extinctions;                       // summed over the media
    std::vector<double> greatest_density;  // of each medium's grid
};

class Path {
public:
    // `log` takes a line for each vertex, if it is not null.
    Path(const Setting& setting, Pixel pixel, std::uint64_t seed, Sink* log)
        : setting_(setting), random_(seed), log_(log), state_(setting.from_eye.start()) {
        const double x = pixel.x + random_(), y = pixel.y + random_();
        const Camera& camera = setting.scene.camera();
        Vec3 lens;
        if (camera.aperture_radius > 0) {
            const double u = random_();
            lens = camera.lens_point(u, random_());
        }
        ray_ = camera.ray(x, y, lens);
        channel_ = static_cast<int>(3 * random_());
        record(Alphabet::eye, 1);
    }

    Rgb radiance() {
        while (state_ != PathSet::dead && survives()) {
            ++segments_;
            const auto hit = setting_.scene.intersect(ray_);
            if (scatters_before(hit ? hit->distance : infinity)) continue;
            if (!hit) return surroundings();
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

    bool scatters_before(double end) {
        // The optical depth that is left to go in homogeneous media.
        double depth = setting_.extinctions[channel_] > 0 ? -std::log(random_()) : infinity;
        double distance = infinity, g = 0;
        setting_.scene.for_each_medium(ray_, end, [&](const Medium& medium, Span<double> span) {
            distance = medium.density ? cross_grid(medium, span) : cross_fog(medium, span, depth);
            g = medium.g;
            return distance == infinity;
        });
        if (distance < infinity) scatter(distance, g);
        return distance < infinity;
    }

    // These two return the distance to a collision, or infinity.
    double cross_fog(const Medium& medium, const Span<double>& span, double& depth) {
        const Rgb extinction = medium.sigma_s + medium.sigma_a;
        const double sigma = extinction[channel_];
        const double flight = sigma > 0 ? depth / sigma : infinity;
        const Rgb transmittance = attenuation(extinction, std::min(flight, span.length()));
        if (flight < span.length()) {
            fly(flight, medium.sigma_s * transmittance, extinction * transmittance);
            return span.near + flight;
        }
        fly(span.length(), transmittance, transmittance);
        if (sigma > 0) depth -= sigma * span.length();
        return infinity;
    }

    // Woodcock's tracking, with one majorant for the whole grid.
    double cross_grid(const Medium& medium, const Span<double>& span) {
        const Rgb extinction = medium.sigma_s + medium.sigma_a;
        const double majorant =
            extinction.peak() * setting_.greatest_density[&medium - setting_.scene.media().data()];
        auto [distance, end] = within(medium.density->bounds(), ray_, span);
        for (;;) {
            const double step = -std::log(random_()) / majorant;
            distance += step;
            if (!(distance < end)) return infinity;
            const double share = medium.density->at(ray_.at(distance)) / majorant;
            if (random_() < extinction[channel_] * share) {
                fly(step, medium.sigma_s * share, extinction * share);
                return distance;
            }
            const Rgb null = Rgb::grey(1) - extinction * share;
            fly(step, null, null);
        }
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
        const Material& material = surface.material;
        const Vec3 back = -ray_.direction;
        const double side = dot(back, hit.normal) > 0 ? 1 : -1;
        const Vec3 true_normal = hit.normal * side, normal = hit.shading_normal() * side;
        weight_ *= hit.color();

        const auto [here, beyond] = indices(hit);
        const bool is_glass = material.type == Material::Type::dielectric;
        const double alpha = is_glass && here == beyond ? 0 : material.roughness;
        const Vec3 facet = alpha > 0 ? any_facet(normal, alpha, random_) : normal;
        if (dot(back, normal) <= 0 || dot(back, facet) <= 0) return absorb();

        bool crosses = false;
        double density = 1;
        if (material.type == Material::Type::diffuse) {
            ray_.direction = diffuse_direction(normal, random_);
            density = dot(ray_.direction, normal) / pi;
        } else if (is_glass) {
            const Boundary boundary(-back, facet, here, beyond);
            crosses = random_() >= boundary.reflectance;
            ray_.direction = crosses ? boundary.refracted : mirrored(-back, facet);
            density = crosses ? 1 - boundary.reflectance : boundary.reflectance;
        } else {
            ray_.direction = mirrored(-back, facet);
            for (int c = 0; material.complex && c < 3; ++c) {
                weight_[c] *= metal_reflectance(dot(back, facet),
                                                {material.complex->eta[c], material.complex->k[c]});
            }
        }
        const Vec3 outward = ray_.direction * (crosses ? -1 : 1);
        if (dot(outward, normal) <= 0 || dot(outward, true_normal) <= 0) return absorb();

        if (alpha > 0) {  // f cos over the density: D, F and the Jacobian cancel
            weight_ *= unmasked(back, normal, facet, alpha) *
                       unmasked(ray_.direction, normal, facet, alpha) * dot(back, facet) /
                       (dot(back, normal) * dot(facet, normal));
        }
        if (crosses) {
            ray_.origin.glass = hit.beyond;
            compression_ *= square(here / beyond);
        }
        record(crosses && alpha == 0 ? surface.refraction : surface.reflection, density);
    }

    void absorb() { state_ = PathSet::dead; }

    // On the ray's side of a surface, and beyond it.
    std::array<double, 2> indices(const Hit& hit) {
        if (hit.surface->material.type != Material::Type::dielectric) return {1, 1};
        const auto index = [this](int piece) {
            if (piece == no_glass) return 1.0;
            const Material& glass = setting_.scene.surfaces()[piece].material;
            if (glass.disperses() && !dispersed_) {
                wavelength_ = Wavelength::sample(random_());
                dispersed_ = true;
                if (log_) {
                    log_->trace(fmt::format("    wavelength {:.6g} nm", wavelength_.nanometres));
                }
            }
            return glass.ior_at(wavelength_);
        };
        return {index(hit.position.glass), index(hit.beyond)};
    }

    Rgb surroundings() {
        Rgb radiance;
        const PathSet::State before = state_;
        for (const Light& light : setting_.scene.lights()) {
            if (!light.environment) continue;
            state_ = before;
            record(light.event, 1);
            if (!setting_.from_eye.accepts(state_)) continue;
            radiance += light.emission * light.environment->toward(ray_.direction).value;
        }
        return weight_ * radiance * compression_ * wavelength_.weight;
    }

    Rgb emitted(const Hit& hit) {
        const Light& light = setting_.scene.lights()[hit.surface->light];
        const double cosine = -dot(ray_.direction, hit.normal);
        record(light.event, 1);
        if (cosine <= 0 || !setting_.from_eye.accepts(state_)) return {};
        Rgb radiance = light.emission;
        if (setting_.emitter_included) {
            // The power, spread over the area and over directions, per projected area.
            const double area = light.area();
            const Rgb power = light.emission * (pi * area);
            radiance = power * (1 / area) * (cosine / pi) / cosine;
        }
        return weight_ * radiance * compression_ * wavelength_.weight;
    }

    // `density` is that of the new direction: per steradian, or on a glossy or specular
    // surface the probability of its branch.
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
