#include <coarea/scene/scene.hpp>

#include "accelerator.hpp"
#include "possible_paths.hpp"
#include "scene_reader.hpp"

namespace coarea {

Scene::Scene(const Node& yaml) {
    SceneReader(*this).read(yaml);
    for (const Light& light : lights_) total_power_ += light.power().sum();
    for (const Surface& surface : surfaces_) disperses_ |= surface.material.disperses();
    name_events();
    constexpr std::size_t most_without_hierarchy = 16;
    if (surfaces_.size() > most_without_hierarchy) {
        accelerator_ = std::make_unique<Accelerator>(*this);
    }
}

Scene::~Scene() = default;

void Scene::name_events() {
    auto alphabet = std::make_shared<Alphabet>();
    for (Light& light : lights_) light.event = alphabet->add(light.quad ? 'A' : 'P', light.name);
    for (std::size_t i = 0; i < surfaces_.size(); ++i) {
        Surface& surface = surfaces_[i];
        if (surface.face > 0) {
            surface.reflection = surfaces_[i - 1].reflection;
            surface.refraction = surfaces_[i - 1].refraction;
        } else if (surface.material.is_glass()) {
            surface.reflection = alphabet->add('R', surface.name);
            surface.refraction = alphabet->add('T', surface.name);
        } else if (surface.material.is_specular()) {
            surface.reflection = alphabet->add('M', surface.name);
        } else if (surface.named) {
            surface.reflection = alphabet->add('D', surface.name);
        }
    }
    possible_ = possible_paths(*this, alphabet);
}

PathSet Scene::paths(const std::string& expression) const {
    const PathSet matched = PathSet::parse(expression, possible_->alphabet());
    if ((matched & PathSet::parse("L .* E", possible_->alphabet())).empty()) {
        throw Error(
            "transport \"{}\" matches no path: one starts at a light (L, P or A) and ends "
            "at the eye (E), as in \"L V E\"",
            expression);
    }
    return matched & *possible_;
}

double Scene::typical_radiance() const {
    double sum = 0;
    for (const Light& light : lights_) {
        const double distance = length(light.position - camera_.position) + light.bounds().radius;
        const double reach = distance > 0 ? distance : 1;
        sum += light.peak_intensity().peak() / square(reach);
    }
    return sum > 0 ? sum : 1;
}

void Scene::test(int surface, const Ray& ray, int target, Nearest& nearest) const {
    const Shape& shape = surfaces_[surface].shape;
    const int source = ray.origin.surface;
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
        double distance =
            sphere->distance<double>(ray.origin, ray.direction, infinity, surface == source);
        // A ray that ends on this sphere is blocked by it only if it ends on the far side.
        if (surface == target) {
            const double back = 2 * dot(sphere->center - ray.origin, ray.direction);
            const double other_root = back - nearest.distance;
            distance = surface != source && other_root > 0 ? other_root : infinity;
        }
        if (distance < nearest.distance) nearest = {distance, surface};
        return;
    }
    if (surfaces_[surface].prism >= 0) return test_prism(surface, ray, target, nearest);
    if (surface == source || surface == target) return;
    const double distance =
        std::get<Quad>(shape).distance<double>(ray.origin, ray.direction, infinity);
    if (distance < infinity) offer_flat({distance, surface}, source, target, nearest);
}

// Tests the whole prism of which the surface is a face.
void Scene::test_prism(int surface, const Ray& ray, int target, Nearest& nearest) const {
    const Prism& prism = prisms_[surfaces_[surface].prism];
    const int first = surface - surfaces_[surface].face, source = ray.origin.surface;
    const auto [in, out] = prism.crossings(ray);
    Prism::Crossing next = out;
    if (source != no_surface && surfaces_[source].prism == surfaces_[surface].prism) {
        if (dot(prism.faces[source - first].normal, ray.direction) >= 0) return;
        next.distance = max(next.distance, 0);  // on an edge, rounding can put the way out behind
    } else if (in.distance >= out.distance || out.distance <= 0) {
        return;
    } else if (in.distance > 0 && !shares_plane(first + in.face, source)) {
        next = in;
    }
    offer_flat({next.distance, first + next.face}, source, target, nearest);
}

void Scene::offer_flat(const Nearest& crossing, int source, int target, Nearest& nearest) const {
    const auto [distance, surface] = crossing;
    const bool wins = shares_plane(surface, nearest.surface) ? surface < nearest.surface
                                                             : distance < nearest.distance;
    if (wins && !shares_plane(surface, source) && !shares_plane(surface, target)) {
        nearest = crossing;
    }
}

bool Scene::shares_plane(int surface, int other) const {
    return other != no_surface && coplanar(surfaces_[surface].shape, surfaces_[other].shape);
}

Scene::Nearest Scene::nearest(const Ray& ray, double limit, int target) const {
    if (accelerator_) return accelerator_->nearest(ray, limit, target);
    Nearest found{limit};
    for (int surface = 0; surface < std::ssize(surfaces_); ++surface) {
        if (surfaces_[surface].face == 0) test(surface, ray, target, found);
    }
    return found;
}

std::optional<Hit> Scene::intersect(const Ray& ray, double limit) const {
    const auto [distance, index] = nearest(ray, limit, no_surface);
    if (index == no_surface) return std::nullopt;
    const Surface& surface = surfaces_[index];
    Point position = ray.at(distance);
    position.surface = index;
    return Hit{distance, position, normal_at(surface.shape, position), &surface};
}

bool Scene::visible(const Point& from, const Point& to) const {
    const double distance = length(to - from);
    const Ray ray{from, (to - from) * (1 / distance)};
    return nearest(ray, distance, to.surface).surface == no_surface;
}

bool Scene::in_glass(const Vec3& position) const {
    return std::ranges::any_of(glass_,
                               [&](const Solid& glass) { return contains(glass, position); });
}

std::optional<Solid> Scene::solid(const Surface& surface) const {
    if (surface.prism >= 0) return prisms_[surface.prism];
    if (const auto* ball = std::get_if<Sphere>(&surface.shape)) return *ball;
    return std::nullopt;
}

}  // namespace coarea
