#include "tracer.hpp"

#include "eye_lobe.hpp"

namespace coarea {

void Tracer::trace(const Emitter& emitter, double u, double weight, std::int64_t pass) {
    const Light& light = emitter.light();
    const double turn = sampler_.next();
    wavelength_ = scene_.sample_wavelength(sampler_);
    dispersed_ = false;
    ray_.origin = scene_.sample_point(light, sampler_);
    state_ = paths_.step(paths_.start(), light.event);
    power_ = light.peak_intensity() * weight;
    carried_ = densities_ = Rgb::grey(1);
    channel_ = -1;
    depth_ = 0;
    if (sink_.tracing()) story_ = fmt::format("pass {} path:", pass);

    if (paths_.completes(state_, {Alphabet::eye})) {
        connect(ray_.origin, 'A',
                [&](const Vec3& to_eye) { return Rgb::grey(light.falloff(to_eye)); });
    }
    if (!emitter.emits_rays()) return;
    const auto [direction, density] = emitter.sample(ray_.origin, u, turn);
    if (light.falloff(direction) == 0) return;
    ray_.direction = direction;
    power_ *= light.falloff(direction) / density;
    record(light.quad ? 'A' : 'P', density);
    while (extend() && survives()) ++depth_;
}

bool Tracer::leads_on(Symbol event) const { return paths_.continues(paths_.step(state_, event)); }

void Tracer::record(char event, double density) {
    if (!sink_.tracing()) return;
    const Vec3& p = ray_.origin;
    story_ +=
        fmt::format(" {}({:.6g},{:.6g},{:.6g}) density={:.6g}", event, p.x, p.y, p.z, density);
}

template <class Scattered>
void Tracer::connect(const Point& from, char event, const Scattered& scattered) {
    const auto view = scene_.camera().view(from);
    if (!view) return;
    const Rgb intensity = power_ * throughput() * scattered(view->direction);
    if (intensity.peak() == 0) return;
    ++connections;
    const Rgb value =
        intensity * scene_.transmittance(from, view->eye, sampler_) * view->importance;
    if (value.peak() == 0) return;
    sink_.add(view->pixel, value);
    if (sink_.tracing(view->pixel)) {
        sink_.trace(fmt::format("{} {}({:.6g},{:.6g},{:.6g}) E weight={:.7g},{:.7g},{:.7g}", story_,
                                event, from.x, from.y, from.z, value.r, value.g, value.b));
    }
}

// One segment, and the event that ends it. Returns whether the path goes on.
bool Tracer::extend() {
    ++segments;
    const Medium& medium = scene_.medium();
    const auto hit = scene_.intersect(ray_);
    const Span<double> fog = scene_.fog_along(ray_, hit ? hit->distance : infinity);
    if (fog.length() > 0 && paths_.completes(state_, {Alphabet::volume, Alphabet::eye})) {
        connect_fog(fog);
    }
    if (fog.length() == 0 || !leads_on(Alphabet::volume)) {
        if (!hit) return false;
        carried_ *= medium.transmittance(fog.length());
        return scatter_at(*hit);
    }

    if (channel_ < 0) channel_ = static_cast<int>(3 * sampler_.aside(3));
    const Rgb sigma = medium.sigma_t();
    const double flight = -std::log(sampler_.next()) / sigma[channel_];
    const bool scatters = flight < fog.length();
    if (!scatters && !hit) return false;
    const Rgb through = medium.transmittance(min(flight, fog.length()));
    const Rgb density = scatters ? through * sigma : through;
    carried_ *= (scatters ? through * medium.sigma_s : through) / density[channel_];
    densities_ *= density / density[channel_];
    if (!scatters) return scatter_at(*hit);

    state_ = paths_.step(state_, Alphabet::volume);
    // Only at first: at every bounce, the lobe's weights would multiply up along a long path.
    const Point position = ray_.at(fog.near + flight);
    const EyeLobe lobe(depth_ == 0 ? eye_in_fog(scene_) : std::nullopt, position);
    const double u = sampler_.next(), turn = sampler_.next();
    const Vec3 direction = lobe.sample(
        u, turn, [&](double v) { return medium.sample_phase(ray_.direction, v, turn); });
    const double phase = medium.phase(dot(ray_.direction, direction));
    carried_ *= phase / lobe.density(direction, phase);
    ray_ = {position, direction};
    record('V', density[channel_]);
    return true;
}

// Scatters toward the camera from points on the part of the segment that is in view. Drawing
// them by equal angles about the camera cancels the 1 / r^2 there; free flight takes over in thick
// fog.
void Tracer::connect_fog(const Span<double>& fog) {
    const Medium& medium = scene_.medium();
    const Camera& camera = scene_.camera();
    const double u = sampler_.next();
    const Span<double> seen = fog.overlap(camera.clip(ray_));
    if (seen.length() == 0) return;

    const Vec3 to_eye = camera.position - ray_.at(seen.near);
    const double closest = dot(to_eye, ray_.direction);
    const double miss = length(cross(to_eye, ray_.direction));
    const double angle = std::atan2(miss, dot(to_eye, to_eye) / seen.length() - closest);
    const double sigma = medium.sigma_t().mean();
    const double thickness = sigma * min(seen.length(), length(to_eye));
    const double by_angle = miss > 0 && !camera.orthographic ? 4 / (4 + square(thickness)) : 0;
    const FreeFlight<double> flight(sigma, seen.length());

    // Long paths have many segments to connect from; a short one must make the most of its few.
    const int count = leads_on(Alphabet::volume) ? 1 : 4;
    for (int i = 0; i < count; ++i) {
        const double v = (i + u) / count;
        double step = 0;
        if (v < by_angle) {
            const double tangent = std::tan(angle * v / by_angle);
            step = dot(to_eye, to_eye) * tangent / (miss + closest * tangent);
        } else {
            step = flight.sample((v - by_angle) / (1 - by_angle));
        }
        double density = (1 - by_angle) * flight.density(step);
        if (by_angle > 0) {
            density += by_angle * miss / (angle * (square(miss) + square(step - closest)));
        }

        connect(ray_.at(seen.near + step), 'V', [&](const Vec3& direction) {
            return medium.sigma_s * medium.transmittance(seen.near + step - fog.near) *
                   (medium.phase(dot(ray_.direction, direction)) / (count * density));
        });
    }
}

bool Tracer::scatter_at(const Hit& hit) {
    const Surface& surface = *hit.surface;
    const Material& material = surface.material;
    if (material.is_black()) return false;
    if (material.is_glass()) return cross_glass(hit);

    const Vec3 back = -ray_.direction;
    if (paths_.completes(state_, {surface.reflection, Alphabet::eye}) && !material.is_specular()) {
        connect(hit.position, 'D', [&](const Vec3& to_eye) {
            return material.bsdf(hit.normal, back).evaluate(to_eye).value;
        });
    }
    if (!leads_on(surface.reflection)) return false;
    state_ = paths_.step(state_, surface.reflection);
    carried_ *= material.color;
    if (material.is_specular()) {
        ray_ = {hit.position, reflect(ray_.direction, hit.normal)};
        record('M', 1);
    } else {
        const double u = sampler_.next();
        ray_ = {hit.position,
                material.bsdf(hit.normal, back).sample(u, sampler_.next(), 0).direction};
        record('D', material.bsdf(hit.normal, back).evaluate(ray_.direction).density);
    }
    return true;
}

bool Tracer::cross_glass(const Hit& hit) {
    const Surface& surface = *hit.surface;
    const bool entering = !hit.position.in_glass();
    const Vec3 normal = entering ? hit.normal : -hit.normal;
    if (surface.material.disperses() && !dispersed_) {
        power_ *= wavelength_.weight;
        dispersed_ = true;
        if (sink_.tracing()) story_ += fmt::format(" nanometres={:.6g}", wavelength_.nanometres);
    }
    const double ior = surface.material.ior_at(wavelength_);
    const double eta = entering ? ior : 1 / ior;
    const Fresnel fresnel = Fresnel::at(abs(dot(normal, ray_.direction)), eta);
    const bool may_reflect = leads_on(surface.reflection) && fresnel.reflectance > 0;
    const bool may_refract = leads_on(surface.refraction) && fresnel.reflectance < 1;
    if (!may_reflect && !may_refract) return false;

    // Early reflections are weak, but light parts of the picture that nothing else does.
    const double chance = !may_refract   ? 1
                          : !may_reflect ? 0
                                         : max(fresnel.reflectance, depth_ < 2 ? 0.25 : 0);
    if (sampler_.next() < chance) {
        carried_ *= fresnel.reflectance / chance;
        state_ = paths_.step(state_, surface.reflection);
        ray_ = {hit.position, reflect(ray_.direction, normal)};
        record('R', chance);
    } else {
        carried_ *= (1 - fresnel.reflectance) / (1 - chance);
        state_ = paths_.step(state_, surface.refraction);
        ray_ = {hit.position, refract(ray_.direction, normal, eta, fresnel.cos_transmitted)};
        ray_.origin.glass = hit.beyond;
        record('T', 1 - chance);
    }
    return true;
}

// Roulette follows the throughput. Very long paths also survive with (n / (n + 1))^2, which ends
// them in lossless scenes, and keeps their mean length finite.
bool Tracer::survives() {
    constexpr std::int64_t always_kept = 3, very_long = 10'000;
    const double strength = throughput().peak();
    if (depth_ < always_kept) return strength > 0;
    const auto n = static_cast<double>(depth_);
    const double chance = min(1, 2 * strength) * (depth_ > very_long ? square(n / (n + 1)) : 1);
    if (chance < 1 && sampler_.aside(4 + depth_) >= chance) return false;
    carried_ *= 1 / chance;
    return true;
}

}  // namespace coarea
