// Single scattering, by joining one point on each light ray to the camera.
#include <coarea/kit/sobol.hpp>
#include <coarea/scene/scene.hpp>

namespace {

using namespace coarea;

void splat_one_path(const Scene& scene, Sampler& sampler, double share, Sink& sink) {
    const auto lights = static_cast<double>(scene.lights().size());
    const Light& light = scene.lights()[static_cast<std::size_t>(sampler.next() * lights)];
    const double polar = 2 * sampler.next(), turn = sampler.next();
    const double u = sampler.next(), v = sampler.next();
    Emission emission = light.emit(u, v, polar < 1 ? polar : polar - 1, turn);
    scene.settle(light, emission.ray.origin);

    // Half the rays are uniform in their angle from the eye. Without them, the few that pass close
    // to it would make the variance infinite.
    Ray& ray = emission.ray;
    const Vec3 to_eye = scene.camera().position - ray.origin;
    if (polar > 1) ray.direction = direction_about(normalize(to_eye), std::cos(pi * polar), turn);
    const double along = dot(to_eye, ray.direction), aside = length(cross(to_eye, ray.direction));
    const double natural = light.emission_densities(ray.direction, emission.axis)[1];
    const double per_steradian = (natural + length(to_eye) / (2 * pi * pi * aside)) / 2;
    const Rgb power = light.peak_intensity() * light.falloff(ray.direction) / per_steradian;

    const auto hit = scene.intersect(ray);
    const auto fog = scene.fog_along(ray, hit ? hit->distance : infinity);
    const auto [near, far] = fog.overlap(scene.camera().clip(ray));
    if (near >= far || power.peak() == 0) return;

    // Uniform in the angle at the eye, which cancels the camera's 1 / distance^2.
    const double from = std::atan2(near - along, aside), to = std::atan2(far - along, aside);
    const double offset = aside * std::tan(std::lerp(from, to, sampler.next()));
    const double density = aside / ((to - from) * (square(aside) + square(offset)));  // per length

    const Point point = ray.at(along + offset);
    const auto view = scene.camera().view(point);
    if (!view) return;
    const Medium& medium = scene.medium();
    const Rgb scattered = power * medium.transmittance(along + offset - fog.near) * medium.sigma_s *
                          medium.phase(dot(ray.direction, view->direction));
    sink.add(view->pixel, scattered * scene.transmittance(point, view->eye, sampler) *
                              (view->importance * lights * share / density));
}

// A pass is one light path for each pixel of the film, and a unit is a run of them.
struct LightPaths final : Batch {
    static constexpr std::int64_t per_unit = 16384;

    LightPaths(const Task& task, const Passes& passes)
        : scene(task.scene),
          stream(passes.stream),
          per_pass(scene.camera().frame().area()),
          first(passes.first * per_pass),
          count(task.paths.empty() ? 0 : passes.count * per_pass) {}

    std::size_t units() const override { return (count + per_unit - 1) / per_unit; }
    void render(std::size_t unit, Sink& sink) const override {
        SobolSampler sampler(stream);
        const std::int64_t begin = static_cast<std::int64_t>(unit) * per_unit;
        for (std::int64_t path = begin; path < std::min(count, begin + per_unit); ++path) {
            sampler.start(first + path);
            splat_one_path(scene, sampler, 1 / static_cast<double>(per_pass), sink);
        }
    }

    const Scene& scene;
    std::uint64_t stream;
    std::int64_t per_pass, first, count;
};

struct SplatJob final : Job {
    explicit SplatJob(Task wanted) : task(std::move(wanted)) {}
    std::unique_ptr<Batch> prepare(const Passes& passes) const override {
        return std::make_unique<LightPaths>(task, passes);
    }
    Task task;
};

struct Estimator final : Integrator {
    Coverage covers() const override { return unbiased("L V E", basic_scenes); }
    std::unique_ptr<Job> start(const Task& task) const override {
        return std::make_unique<SplatJob>(task);
    }
};

}  // namespace

COAREA_PLUGIN(Estimator, "@NAME@", "Single scattering, from the light.")
