#include <coarea/scene/bsdf.hpp>
#include <coarea/scene/light.hpp>

namespace coarea {
namespace {

double cone_height(double angle) { return 2 * square(std::sin(angle / 2)); }

LightSample sample_ball(const Light& light, const Vec3& from, double u, double turn) {
    const Vec3 to_center = light.position - from;
    const double distance_squared = dot(to_center, to_center);
    if (distance_squared <= square(light.radius)) return {light.position, {0, 0, 1}, {}, &light};
    const double height = cap_height(light.radius, distance_squared), drop = u * height;
    const Vec3 direction = direction_about(normalize(to_center), 1 - drop, turn);
    const double half_chord =
        sqrt(max(0, square(light.radius) - distance_squared * drop * (2 - drop)));
    const Vec3 normal = normalize(direction * (dot(to_center, direction) - half_chord) - to_center);
    const Point position{light.position + normal * light.radius, light.position.surface,
                         light.position.glass};
    const double density = 1 / (2 * pi * height);
    return {position, direction, light.emission / density, &light, density, normal};
}

}  // namespace

double Light::spot_falloff(double cosine) const {
    const double angle = std::acos(std::clamp(cosine, -1.0, 1.0));
    return angle <= inner ? 1 : angle >= outer ? 0 : (outer - angle) / (outer - inner);
}

Rgb Light::power() const {
    if (has_surface()) return peak_intensity() * pi;
    if (type == Type::point) return emission * (4 * pi);
    if (type == Type::spot) {
        const double fade = outer - inner;
        const double mean_cosine =
            fade > 1e-6 ? (std::sin(outer) - std::sin(inner)) / fade : std::cos(outer);
        return emission * (2 * pi * max(1 - mean_cosine, cone_height(inner)));
    }
    const Rgb irradiance = environment ? emission * environment->mean() * (4 * pi) : emission;
    return irradiance * (pi * square(radius));
}

LightPoint Light::point_at(double u, double v) const {
    const auto on_surface = [this](const Vec3& at, int triangle = -1) {
        return Point{at, position.surface, position.glass, triangle};
    };
    if (quad) return {on_surface(quad->at(u, v)), quad->normal};
    if (type == Type::sphere) {
        const Vec3 normal = direction_about(Vec3{0, 1, 0}, 1 - 2 * u, v);
        return {on_surface(position + normal * radius), normal};
    }
    if (!mesh) return {position, axis};
    const auto pick = triangles->pick(u);
    const auto triangle = static_cast<int>(pick.index);
    const double out = sqrt(pick.remainder);
    return {on_surface(mesh->position(triangle, out * (1 - v), out * v), triangle),
            normalize(mesh->doubled_area(triangle))};
}

LightSample Light::sample_from(const Vec3& from, double u, double v) const {
    if (type == Type::sphere) return sample_ball(*this, from, u, v);
    if (is_distant()) {
        const auto beyond = [&](const Vec3& direction) {
            return Point{from + direction * (length(from - position) + radius)};
        };
        if (!environment) return {beyond(-axis), -axis, emission, this};
        const auto [direction, value, density] = environment->sample(u, v);
        return {beyond(direction), direction, density > 0 ? emission * value / density : Rgb{},
                this, density};
    }
    const auto [at, normal] = point_at(u, v);
    const double distance_squared = dot(at - from, at - from);
    if (distance_squared == 0) return {at, {0, 0, 1}, {}, this};
    const Vec3 direction = (at - from) * (1 / sqrt(distance_squared));
    const double geometry = falloff(-direction, normal) / distance_squared;
    const double density = has_surface() && geometry > 0 ? 1 / (geometry * area()) : 0;
    return {at, direction, peak_intensity() * geometry, this, density, normal};
}

double Light::density_from(const Vec3& from, const Vec3& at, const Vec3& normal) const {
    if (type == Type::sphere) {
        const double distance_squared = dot(position - from, position - from);
        return distance_squared > square(radius)
                   ? 1 / (2 * pi * cap_height(radius, distance_squared))
                   : 0;
    }
    const Vec3 offset = at - from;
    return dot(offset, offset) * length(offset) / (abs(dot(offset, normal)) * area());
}

Emission Light::emit(double u, double v, double polar, double turn) const {
    if (is_distant()) {
        const LightSample toward = sample_from(position, polar, turn);
        const auto [x, y] = on_circle(v);
        const Vec3 on_disc =
            basis_about(toward.direction).to_world(Vec3{x * sqrt(u), y * sqrt(u), 1});
        const double disc = pi * square(radius);
        return {{{position + on_disc * radius}, -toward.direction},
                -toward.direction,
                toward.weight * disc,
                1 / disc,
                environment ? toward.density : 1};
    }
    const auto [origin, about] = point_at(u, v);
    const Vec3 direction = has_surface() ? sample_cosine(about, polar, turn)
                           : type == Type::spot
                               ? direction_about(about, 1 - polar * cone_height(outer), turn)
                               : direction_about(Vec3{0, 1, 0}, 1 - 2 * polar, turn);
    const auto [per_area, per_steradian] = emission_densities(direction, about);
    const double share = per_steradian > 0 ? falloff(direction, about) / per_steradian : 0;
    return {{origin, direction}, about, peak_intensity() * share, per_area, per_steradian};
}

std::array<double, 2> Light::emission_densities(const Vec3& direction,
                                                const Vec3& point_axis) const {
    if (is_distant()) {
        return {1 / (pi * square(radius)),
                environment ? environment->toward(-direction).density : 1};
    }
    if (has_surface()) return {1 / area(), max(0, dot(direction, point_axis)) / pi};
    if (type == Type::point) return {1, 1 / (4 * pi)};
    const double height = cone_height(outer);
    return {1, 1 - dot(direction, point_axis) <= height ? 1 / (2 * pi * height) : 0};
}

}  // namespace coarea
