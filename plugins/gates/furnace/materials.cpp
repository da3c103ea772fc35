#include "materials.hpp"

#include <optional>

#include "laws.hpp"

namespace coarea::furnace {
namespace {

// Spreads a surface's lobes over the sphere, so that fixed cells resolve them at any roughness.
// A point stands for the facet with alpha times its slope: above the equator for the reflection in
// that facet, and below it for the refraction. Without facets a point is its own direction.
class Chart {
public:
    explicit Chart(const Bsdf& bsdf) : bsdf_(bsdf) {}

    Vec3 point(const Vec3& out) const {
        if (!bsdf_.rough) return out;
        const bool crosses = dot(out, bsdf_.normal) < 0;
        const Vec3 half = bsdf_.back + out * (crosses ? bsdf_.eta : 1);
        const Vec3 facet = half * (dot(half, bsdf_.normal) < 0 ? -1 : 1);
        return normalize(Vec3{facet.x, facet.y, abs(facet.z) * bsdf_.alpha * (crosses ? -1 : 1)});
    }

    // evaluate(), per steradian of the chart. The Jacobian is numerical, since a formula for it
    // could share a mistake with the material.
    Bsdf::Value evaluate(const Vec3& point) const {
        if (!bsdf_.rough) return bsdf_.evaluate(point);
        constexpr double step = 1e-6;
        const Basis<double> axes = basis_about(point);
        const auto out = direction(point), across = direction(point + axes.x * step),
                   along = direction(point + axes.y * step);
        if (!out || !across || !along || (point.z < 0) != (dot(*out, bsdf_.normal) < 0)) return {};
        const double jacobian = length(cross(*across - *out, *along - *out)) / square(step);
        const auto [value, density] = bsdf_.evaluate(*out);
        return {value * jacobian, density * jacobian};
    }

private:
    std::optional<Vec3> direction(const Vec3& point) const {
        const Vec3 facet =
            normalize(Vec3{point.x, point.y, 0} * bsdf_.alpha + bsdf_.normal * abs(point.z));
        const double cosine = dot(bsdf_.back, facet);
        const bool crosses = point.z < 0;
        const auto [reflectance, cos_transmitted] = Fresnel::at(cosine, bsdf_.eta);
        if (cosine <= 0 || (crosses && reflectance == 1)) return {};
        return crosses ? refract(-bsdf_.back, facet, bsdf_.eta, cos_transmitted)
                       : reflect(-bsdf_.back, facet);
    }

    Bsdf bsdf_;
};

}  // namespace

double asymmetry_of(const Sides& surface) {
    const double below = surface({0, 0, 1}).eta;
    return asymmetry([&](const Vec3& in, const Vec3& out) {
        return surface(in).evaluate(out).value / (abs(out.z) * square(out.z < 0 ? below : 1));
    });
}

double greatest_albedo_of(const Sides& surface) {
    return greatest_albedo([&](const Vec3& in, const Vec3& point) {
        return Chart(surface(in)).evaluate(point).value / abs(point.z);
    });
}

double fit_of(const Bsdf& bsdf) {
    const Chart chart(bsdf);
    Bsdf white = bsdf;  // so that only a lost sample has no weight
    white.color = Rgb::grey(1);
    white.complex = false;
    int drawn = 0;
    return direction_fit(
        [&](double u, double v) -> std::optional<Vec3> {
            const Bsdf::Sample sample = white.sample(u, v, uniform(drawn++, 2));
            if (sample.weight.peak() == 0) return {};
            return chart.point(sample.direction);
        },
        [&](const Vec3& point) { return chart.evaluate(point).density; });
}

double misstatement_of(const Bsdf& bsdf) {
    double greatest = 0;
    for (int i = 0; i < 10'000; ++i) {
        const Bsdf::Sample sample = bsdf.sample(uniform(i, 0), uniform(i, 1), uniform(i, 2));
        if (sample.weight.peak() == 0) continue;
        const auto [value, density] = bsdf.evaluate(sample.direction);
        raise(greatest, abs(sample.density / density - 1));
        for (int c = 0; c < 3; ++c) raise(greatest, abs(sample.weight[c] - value[c] / density));
    }
    return greatest;
}

}  // namespace coarea::furnace
