// How the photon tracer aims a light's rays at specular shapes.
#include <coarea/kit/photon_path.hpp>

namespace coarea {
namespace {

// The cone in which a sphere is seen from outside.
struct Cap {
    Cap(const Sphere& sphere, const Vec3& from)
        : axis(normalize(sphere.center - from)),
          height(cap_height(sphere.radius, square(length(sphere.center - from)))) {}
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
    const PathSet::State state = paths.after(light.event);
    const auto wanted = [&](Symbol event) { return paths.step(state, event) != PathSet::dead; };
    bool elsewhere = wanted(Alphabet::volume);  // some path does not start at a target
    for (const Surface& surface : scene.surfaces()) {
        const bool refracts = surface.material.is_glass() && wanted(surface.refraction);
        if (surface.material.is_black() || !(refracts || wanted(surface.reflection))) continue;
        const Sphere bounds = bounding_sphere(surface.shape);
        if (surface.material.is_specular() &&
            (light.is_distant() ||
             distance_to_surface(light.shape(), bounds.center) > 1.001 * bounds.radius)) {
            targets_.push_back(bounds);
        } else {
            elsewhere = true;
        }
    }
    // A light that is narrower than its targets is its own best aim.
    if (light.is_distant()) {
        elsewhere |= cross_section() > pi * square(light.radius);
    } else if (light.type == Light::Type::spot) {
        elsewhere |= solid_angle(light.position) > 2 * pi * (1 - std::cos(light.outer));
    }
    if (!targets_.empty()) aimed_ = elsewhere ? 0.25 : 1;
    if (elsewhere) unaimed_ = 1 - aimed_;
}

double PhotonTracer::Aim::solid_angle(const Vec3& origin) const {
    double sum = 0;
    for (const Sphere& target : targets_) sum += Cap(target, origin).solid_angle();
    return sum;
}

double PhotonTracer::Aim::cross_section() const {
    double sum = 0;
    for (const Sphere& target : targets_) sum += pi * square(target.radius);
    return sum;
}

double PhotonTracer::Aim::useful_power() const {
    const double power = light_->power().sum();
    if (unaimed_ > 0) return power;
    if (light_->is_distant()) return power * cross_section() / (pi * square(light_->radius));
    // The middle of a sphere or a mesh may be inside a target, which its surface is not.
    return light_->peak_intensity().sum() * solid_angle(light_->point_at(0.5, 0.5).position);
}

Vec3 PhotonTracer::Aim::toward_target(const Vec3& origin, double u, double turn) const {
    double height = u * solid_angle(origin) / (2 * pi);
    for (const Sphere* target = targets_.data();; ++target) {
        const Cap cap(*target, origin);
        if (height <= cap.height || target == &targets_.back()) {
            return direction_about(cap.axis, 1 - height, turn);
        }
        height -= cap.height;
    }
}

PhotonTracer::Aim::Shot PhotonTracer::Aim::shoot(double u, Sampler& sampler) const {
    const Light& light = *light_;
    if (light.is_distant()) return shoot_from_afar(u, sampler);
    const double turn = sampler.next();
    const double s = light.has_surface() ? sampler.next() : 0;
    const double t = light.has_surface() ? sampler.next() : 0;
    const bool aims = unaimed_ == 0 || u < aimed_;
    Emission emission = light.emit(s, t, aims ? 0.5 : (u - aimed_) / unaimed_, turn);
    Ray& ray = emission.ray;
    if (aims) ray.direction = toward_target(ray.origin, u / aimed_, turn);

    const auto cones = static_cast<double>(std::ranges::count_if(
        targets_, [&](const Sphere& each) { return Cap(each, ray.origin).holds(ray.direction); }));
    const double density = unaimed_ * light.emission_densities(ray.direction, emission.axis)[1] +
                           (cones > 0 ? aimed_ * cones / solid_angle(ray.origin) : 0);
    // It is 0 for a ray that is rounded to just outside the cone of a target, and so misses it.
    if (density == 0) return {};
    return {ray, light.peak_intensity() * (light.falloff(ray.direction, emission.axis) / density)};
}

// The light gives the direction, and the aim moves the ray across it.
PhotonTracer::Aim::Shot PhotonTracer::Aim::shoot_from_afar(double u, Sampler& sampler) const {
    const Light& light = *light_;
    const double turn = sampler.next();
    const double s = light.environment ? sampler.next() : 0;
    const double t = light.environment ? sampler.next() : 0;
    const LightSample toward = light.sample_from(light.position, s, t);
    const Sphere whole = light.bounds();

    const Sphere* disc = &whole;
    double area = 0;  // of that disc, within the ray's distance from its centre
    if (unaimed_ > 0 && u >= aimed_) {
        area = (u - aimed_) / unaimed_ * pi * square(whole.radius);
    } else {
        area = u / aimed_ * cross_section();
        for (disc = targets_.data(); disc != &targets_.back(); ++disc) {
            if (area <= pi * square(disc->radius)) break;
            area -= pi * square(disc->radius);
        }
    }
    const Vec3 point = disc->center + direction_about(toward.direction, 0, turn) * sqrt(area / pi);
    const auto holds = [&](const Sphere& each) {
        return &each == disc || length(cross(point - each.center, toward.direction)) < each.radius;
    };
    const auto discs = static_cast<double>(std::ranges::count_if(targets_, holds));
    const double density = (holds(whole) ? unaimed_ / (pi * square(whole.radius)) : 0) +
                           (discs > 0 ? aimed_ * discs / cross_section() : 0);
    const double back = whole.radius + dot(whole.center - point, toward.direction);
    return {{{point + toward.direction * back}, -toward.direction}, toward.weight / density};
}

}  // namespace coarea
