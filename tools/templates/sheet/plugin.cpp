// Single scattering by sheets: draw a point on a light and a radius, and sweep all directions into
// a shell. Only the geometry is here. <coarea/kit/sheet.hpp> says what each function must give.
#include <coarea/kit/direct_family.hpp>
#include <coarea/kit/sheet_integrator.hpp>

namespace {

using namespace coarea;

// J is the radius squared times the cosine between the ray and the shell's normal. The first
// factor is constant on a shell, so it goes into the power, and `fold` is the cosine squared.
struct Shell : SheetBase {
    static constexpr bool curved = true;
    struct Seen {
        Vec3Lanes direction, moment;  // about the centre, in radii
    };

    Seen see(const Line& line) const {
        return {line.direction,
                (line.moment + coarea::cross(line.direction, center)) * (1 / radius)};
    }
    static Lanes fold(const Seen& a, const Seen& b) {
        return dot(a.direction, b.direction) - dot(a.moment, b.moment);
    }

    template <class Visit>
    void cross(const CameraRay& ray, const Seen& seen, Lanes cosine, const Visit& visit) const {
        const Lanes closest = dot(center - ray.origin, ray.direction);
        const Vec3Lanes aside = coarea::cross(ray.direction, seen.moment);
        for (const Lanes along : {cosine, -cosine}) {
            visit(Crossing{.distance = closest + radius * along,
                           .travel = radius,
                           .direction = aside + ray.direction * along,
                           .cosine = along,
                           .facing = along});
        }
    }

    Arrival arrive(const Crossing& at, const CameraRay& /*ray*/, Mask active) const {
        const Lanes falloff = light_normal ? dot(*light_normal, at.direction) : 1;
        return {active && falloff > 0, falloff};
    }

    Vec3f center;
    float radius = 0;
    std::optional<Vec3f> light_normal;  // of a quad light
};

struct Shells : DirectFamily {
    using DirectFamily::DirectFamily;
    using Sheet = Shell;

    void draw(SobolSampler& sampler, const Wavelength& /*wavelength*/,
              std::vector<Shell>& sheets) const {
        if (is_empty()) return;
        const auto [lamp, u] = pick(sampler);
        const double radius = lamp.sample_distance(u);
        Shell& shell = sheets.emplace_back();
        shell.center = stage_.local(stage_.scene.sample_point(lamp.light, sampler));
        shell.radius = static_cast<float>(radius);
        if (lamp.light.quad) shell.light_normal = lamp.axis.as<float>();
        lamp.label(shell, 1 / (lamp.distance_density(radius) * square(radius)));
    }

    // The density of what draw() samples, times J. `mixture` weighs its members by this.
    Lanes rate(const DirectPath& path) const {
        const Lamp& lamp = lamp_of(path);
        return lamp.probability * lamp.distance_density(path.travel) * square(path.travel) *
               abs(dot(path.direction, path.camera));
    }
};

struct Estimator final : DirectSheetIntegrator<Shells> {};

}  // namespace

COAREA_PLUGIN(Estimator, "@NAME@", "Single scattering, by shells.")
