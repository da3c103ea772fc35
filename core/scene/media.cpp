// The scene's media along a ray. Invisible boundaries are not surfaces: each query works out
// afresh which shapes hold the ray, so boundaries may coincide with anything.
#include <coarea/scene/scene.hpp>

namespace coarea {

Scene::Stretch Scene::stretch(const Ray& ray, double from, double limit) const {
    int index = ray.origin.in_glass() ? surfaces_[ray.origin.glass].medium : 0;
    for (std::size_t i = 0; i < holders_.size() && !ray.origin.in_glass(); ++i) {
        const Span<double> held = inside(holders_[i].solid, ray, from);
        if (held.length() == 0) continue;
        limit = min(limit, held.near > from ? held.near : held.far);
        if (held.near > from) continue;
        index = holders_[i].medium;
        break;
    }
    if (index == no_medium || media_[index].sigma_t().peak() == 0) return {nullptr, {from, limit}};
    const Medium& medium = media_[index];
    if (!medium.bounds) return {&medium, {from, limit}};
    const Span<double> held = medium.bounds->clip<double>(ray.origin, ray.direction, {from, limit});
    if (held.length() == 0) return {nullptr, {from, limit}};
    return held.near > from ? Stretch{nullptr, {from, held.near}} : Stretch{&medium, held};
}

const Medium* Scene::medium_at(const Point& point) const {
    int index = point.in_glass() ? surfaces_[point.glass].medium : 0;
    if (!point.in_glass()) {
        const auto holder = std::ranges::find_if(
            holders_, [&](const Holder& each) { return contains(each.solid, point); });
        if (holder != holders_.end()) index = holder->medium;
    }
    if (index == no_medium) return nullptr;
    const Medium& medium = media_[index];
    return medium.bounds && !encloses(*medium.bounds, {point, point}) ? nullptr : &medium;
}

Scene::Coefficients Scene::coefficients(const Point& point) const {
    const Medium* medium = medium_at(point);
    if (!medium) return {};
    const double density = medium->density_at(point);
    return {medium->sigma_s * density, medium->sigma_a * density};
}

Rgb Scene::majorant(const Ray& ray, double limit) const {
    Rgb bound;
    for_each_medium(ray, limit, [&](const Medium& medium, const Span<double>& span) {
        double most = medium.density ? 0 : 1;
        if (medium.density) {
            medium.density->for_each_cell(ray, span, [&](const auto&, double, double cell) {
                most = max(most, cell);
                return true;
            });
        }
        for (int c = 0; c < 3; ++c) bound[c] = max(bound[c], medium.sigma_t()[c] * most);
        return true;
    });
    return bound;
}

Rgb Scene::attenuation(const Ray& ray, double limit, Sampler& sampler) const {
    Rgb through = Rgb::grey(1);
    for_each_medium(ray, limit, [&](const Medium& medium, const Span<double>& span) {
        through *= medium.density
                       ? medium.density->transmittance(ray, span, medium.sigma_t(), sampler)
                       : medium.transmittance(span.length());
        return through.peak() > 0;
    });
    return through;
}

Flight Scene::fly(const Ray& ray, double limit, int channel, double u, Sampler& sampler) const {
    Flight flight{limit, nullptr, Rgb::grey(1), Rgb::grey(1)};
    double depth = -std::log(u);
    for_each_medium(ray, limit, [&](const Medium& medium, const Span<double>& span) {
        const Rgb sigma = medium.sigma_t();
        double distance = infinity;
        if (medium.density) {
            distance =
                medium.density->collide(ray, span, sigma, channel, depth, flight.density, sampler);
        } else {
            const double reach = sigma[channel] > 0 ? depth / sigma[channel] : infinity;
            if (reach < span.length()) distance = span.near + reach;
            flight.density *= medium.transmittance(min(reach, span.length()));
            if (sigma[channel] > 0) depth = max(0, depth - sigma[channel] * span.length());
        }
        if (distance == infinity) return true;
        flight.distance = distance;
        flight.medium = &medium;
        return false;
    });
    flight.value = flight.density;
    if (flight.medium) {
        flight.value *= flight.medium->sigma_s;
        flight.density *= flight.medium->sigma_t();
    }
    return flight;
}

std::optional<Scatter> Scene::sample_scatter(const Ray& ray, Sampler& sampler) const {
    const double u = 3 * sampler.next();
    const auto channel = static_cast<int>(u);
    const auto hit = intersect(ray);
    const double limit = hit ? hit->distance : infinity;
    if (!has_plain_fog()) {
        const Flight flight = fly(ray, limit, channel, u - channel, sampler);
        if (!flight.medium) return std::nullopt;
        return Scatter{ray.at(flight.distance), flight.value / flight.density.mean(), ray.direction,
                       flight.medium};
    }
    const Medium& fog = medium();
    const Span<double> span = fog_along(ray, limit);
    if (span.length() == 0 || fog.sigma_s.peak() == 0) return std::nullopt;

    // One flight per channel, mixed. A channel without extinction borrows the densest one's.
    const Rgb sigma = fog.sigma_t();
    const auto flight = [&](int c) {
        return FreeFlight<double>(sigma[c] > 0 ? sigma[c] : sigma.peak(), span.length());
    };
    const std::array flights{flight(0), flight(1), flight(2)};
    const double distance = flights[channel].sample(u - channel);
    double density = 0;
    for (const auto& each : flights) density += each.density(distance) / 3;
    return Scatter{ray.at(span.near + distance),
                   fog.sigma_s * fog.transmittance(distance) / density, ray.direction, &fog};
}

}  // namespace coarea
