#include <coarea/kit/photon_path.hpp>
#include <coarea/kit/specular.hpp>

namespace coarea {
namespace {

// One path as it grows. Free flights follow one channel, and the weight is over the mean of the
// three channels' densities for the whole path, which keeps it bounded in coloured fog.
struct Walk {
    const Scene& scene;
    const PathSet& paths;
    Sampler& sampler;
    const Wavelength& wavelength;
    PhotonSegment segment;
    Rgb carried = Rgb::grey(1), densities = Rgb::grey(1);
    int channel = -1;

    Rgb throughput() const { return carried / densities.mean(); }
    bool leads_on(Symbol event) const { return paths.continues(paths.step(segment.state, event)); }
    bool turn(const Ray& ray, Symbol event, const Rgb& weight) {
        const bool alive = leads_on(event);
        segment.ray = ray;
        segment.state = paths.step(segment.state, event);
        carried *= weight;
        return alive;
    }

    // Each returns whether the path goes on.
    bool fly() {
        const Medium& medium = scene.medium();
        const double length = segment.fog.length();
        if (length == 0 || !leads_on(Alphabet::volume)) {
            carried *= medium.transmittance(length);
            return bounce();
        }
        double u = sampler.next();
        if (channel < 0) {
            channel = static_cast<int>(3 * u);
            u = 3 * u - channel;
        }
        const double flight = -std::log1p(-u) / medium.sigma_t()[channel];
        const bool scatters = flight < length;
        if (!scatters && !segment.hit) return false;
        const Rgb through = medium.transmittance(min(flight, length));
        const Rgb density = scatters ? through * medium.sigma_t() : through;
        carried *= through / density[channel];
        densities *= density / density[channel];
        if (!scatters) return bounce();
        const double v = sampler.next();
        return turn({segment.ray.at(segment.fog.near + flight),
                     medium.sample_phase(segment.ray.direction, v, sampler.next())},
                    Alphabet::volume, medium.sigma_s);
    }

    bool bounce() {
        if (!segment.hit) return false;
        const Hit& hit = *segment.hit;
        const Material& material = hit.surface->material;
        const double u = sampler.next();
        if (!material.is_specular()) {
            return turn({hit.position, material.bsdf(hit.normal, -segment.ray.direction)
                                           .sample(u, sampler.next(), 0)
                                           .direction},
                        hit.surface->reflection, material.color);
        }
        segment.dispersed |= material.disperses();
        const auto branches = specular_branches(hit, segment.ray.direction, wavelength);
        const auto odds = [&](int i) {
            return leads_on(branches[i].event) ? branches[i].share.peak() : 0;
        };
        const double total = odds(0) + odds(1);
        if (total == 0) return false;
        const int chosen = u * total < odds(0) ? 0 : 1;
        const SpecularBranch& branch = branches[chosen];
        return turn(branch.ray, branch.event, branch.share * (total / odds(chosen)));
    }
};

// The cone in which a sphere is seen from outside.
struct Cap {
    Cap(const Sphere& sphere, const Vec3& from) : axis(normalize(sphere.center - from)) {
        const double sine_squared = square(sphere.radius / length(sphere.center - from));
        height = sine_squared / (1 + sqrt(1 - sine_squared));
    }
    double solid_angle() const { return 2 * pi * height; }
    bool holds(const Vec3& direction) const {
        return dot(direction - axis, direction - axis) <= 2 * height;
    }

    Vec3 axis;
    double height;  // one less the cosine of its half angle
};

}  // namespace

PhotonTracer::Aim::Aim(const Scene& scene, const Light& light, const PathSet& paths)
    : light_(&light) {
    const PathSet::State state = paths.step(paths.start(), light.event);
    const auto wanted = [&](Symbol event) { return paths.step(state, event) != PathSet::dead; };
    bool elsewhere = wanted(Alphabet::volume);  // some path does not start at a target
    for (const Surface& surface : scene.surfaces()) {
        const bool refracts = surface.material.is_glass() && wanted(surface.refraction);
        if (surface.material.is_black() || !(refracts || wanted(surface.reflection))) continue;
        const Sphere bounds = bounding_sphere(surface.shape);
        if (surface.material.is_specular() &&
            distance_to_surface(light.shape(), bounds.center) > 1.001 * bounds.radius) {
            targets_.push_back(bounds);
        } else {
            elsewhere = true;
        }
    }
    if (!targets_.empty()) aimed_ = elsewhere ? 0.25 : 1;
    if (elsewhere) unaimed_ = 1 - aimed_;
}

double PhotonTracer::Aim::solid_angle(const Vec3& origin) const {
    double sum = 0;
    for (const Sphere& target : targets_) sum += Cap(target, origin).solid_angle();
    return sum;
}

double PhotonTracer::Aim::useful_power() const {
    return unaimed_ > 0 ? light_->power().sum()
                        : light_->peak_intensity().sum() * solid_angle(light_->position);
}

Vec3 PhotonTracer::Aim::sample(const Vec3& origin, double u, double turn) const {
    if (unaimed_ > 0 && u >= aimed_) {
        const double v = (u - aimed_) / unaimed_;
        return light_->quad ? sample_cosine(light_->quad->normal, v, turn)
                            : direction_about(Vec3{0, 1, 0}, 1 - 2 * v, turn);
    }
    double height = u / aimed_ * solid_angle(origin) / (2 * pi);
    for (const Sphere* target = targets_.data();; ++target) {
        const Cap cap(*target, origin);
        if (height <= cap.height || target == &targets_.back()) {
            return direction_about(cap.axis, 1 - height, turn);
        }
        height -= cap.height;
    }
}

double PhotonTracer::Aim::density(const Vec3& origin, const Vec3& direction) const {
    const auto cones = static_cast<double>(std::ranges::count_if(
        targets_, [&](const Sphere& target) { return Cap(target, origin).holds(direction); }));
    return unaimed_ * light_->falloff(direction) / (light_->quad ? pi : 4 * pi) +
           (cones > 0 ? aimed_ * cones / solid_angle(origin) : 0);
}

PhotonTracer::PhotonTracer(const Scene& scene, PathSet paths)
    : scene_(scene), paths_(std::move(paths)) {
    for (const Light& light : scene.lights()) {
        by_power_.add(aims_.emplace_back(scene, light, paths_).useful_power());
    }
}

std::vector<PhotonSegment> PhotonTracer::trace(Sampler& sampler,
                                               const Wavelength& wavelength) const {
    COAREA_PART("photon paths");
    std::vector<PhotonSegment> segments;
    if (by_power_.total() == 0) return segments;
    const auto [index, probability, u] = by_power_.pick(sampler.next());
    const Light& light = scene_.lights()[index];
    const double turn = sampler.next();
    const Point origin = scene_.sample_point(light, sampler);
    const Vec3 direction = aims_[index].sample(origin, u, turn);
    const double density = probability * aims_[index].density(origin, direction);
    // Behind a quad, or rounded to just outside the cone of a target, and so missing it.
    if (light.falloff(direction) == 0 || density == 0) return segments;
    const Rgb emitted = light.peak_intensity() * (light.falloff(direction) / density);

    Walk walk{scene_,
              paths_,
              sampler,
              wavelength,
              {.ray = {origin, direction}, .state = paths_.step(paths_.start(), light.event)}};
    for (PhotonSegment& segment = walk.segment;;) {
        segment.hit = scene_.intersect(segment.ray);
        segment.fog = scene_.fog_along(segment.ray, segment.hit ? segment.hit->distance : infinity);
        segment.power = emitted * walk.throughput();
        segments.push_back(segment);
        if (!walk.fly()) return segments;
        const double chance = survival(2 * walk.throughput().peak(), std::ssize(segments));
        if (chance < 1 && sampler.next() >= chance) return segments;
        walk.carried *= 1 / chance;
    }
}

}  // namespace coarea
