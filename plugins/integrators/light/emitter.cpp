#include "emitter.hpp"

#include "eye_lobe.hpp"

namespace coarea {
namespace {

// One less the cosine of the cone in which a sphere is seen.
double cap_height(const Sphere& sphere, const Vec3& from) {
    const double sine_squared =
        square(sphere.radius) / dot(sphere.center - from, sphere.center - from);
    return sine_squared / (1 + sqrt(1 - sine_squared));
}

}  // namespace

Emitter::Emitter(const Scene& scene, const Light& light, const PathSet& paths) : light_(&light) {
    const PathSet::State state = paths.step(paths.start(), light.event);
    const auto leads_on = [&](Symbol event) { return paths.step(state, event) != PathSet::dead; };
    broad_ = leads_on(Alphabet::volume);
    for (const Surface& surface : scene.surfaces()) {
        if (surface.face > 0) continue;  // a prism is one target
        const bool refracts = surface.material.is_glass() && leads_on(surface.refraction);
        if (surface.material.is_black() || !(refracts || leads_on(surface.reflection))) continue;
        const Sphere bounds = surface.prism >= 0 ? scene.prisms()[surface.prism].bounds()
                                                 : bounding_sphere(surface.shape);
        if (surface.material.is_specular() &&
            distance_to_surface(light.shape(), bounds.center) > 1.001 * bounds.radius) {
            targets_.push_back(bounds);
        } else {
            broad_ = true;
        }
    }
    if (paths.completes(state, {Alphabet::volume, Alphabet::eye})) eye_ = eye_in_fog(scene);
    if (!targets_.empty()) aimed_ = broad_ ? 0.3 : 1;
}

double Emitter::importance() const {
    double fraction = 0;
    for (const Sphere& target : targets_) fraction += cap_height(target, light_->position) / 2;
    return light_->power().sum() * (emits_rays() && !broad_ ? fraction : 1);
}

Emitter::Emission Emitter::sample(const Vec3& origin, double u, double turn) const {
    // Targets are chosen by their solid angle. Within one, the cosine of incidence on its sphere
    // is about uniform: that favours the rim, whose light is spread the thinnest.
    double heights = 0;
    for (const Sphere& target : targets_) heights += cap_height(target, origin);
    const auto aimed_density = [&](double cosine) { return aimed_ / (4 * pi * heights * cosine); };

    const EyeLobe lobe(eye_, origin);
    Vec3 direction;
    double density = 0;
    const Sphere* chosen = nullptr;
    if (u < aimed_) {
        double left = u / aimed_ * heights, height = 0;
        for (chosen = targets_.data();; ++chosen, left -= height) {
            height = targets_.size() == 1 ? heights : cap_height(*chosen, origin);
            if (left <= height || chosen == &targets_.back()) break;
        }
        const double cosine = left / height;
        direction = direction_about(normalize(chosen->center - origin),
                                    1 - height * (1 - square(cosine)), turn);
        density = aimed_density(cosine);
    } else {
        direction = lobe.sample((u - aimed_) / (1 - aimed_), turn, [&](double v) {
            return light_->quad ? direction_about(light_->quad->normal, sqrt(1 - v), turn)
                                : direction_about(Vec3{0, 1, 0}, 1 - 2 * v, turn);
        });
    }

    const double natural = light_->falloff(direction) / (light_->quad ? pi : 4 * pi);
    density += (1 - aimed_) * lobe.density(direction, natural);
    for (const Sphere& target : targets_) {
        if (&target == chosen) continue;
        const double inside = 1 - (1 - dot(direction, normalize(target.center - origin))) /
                                      cap_height(target, origin);
        if (inside > 0) density += aimed_density(sqrt(inside));
    }
    return {direction, density};
}

}  // namespace coarea
