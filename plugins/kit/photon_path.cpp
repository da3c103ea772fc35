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
            return turn({hit.position,
                         material.sample(hit.normal, -segment.ray.direction, u, sampler.next())},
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

}  // namespace

PhotonTracer::PhotonTracer(const Scene& scene, PathSet paths)
    : scene_(scene), paths_(std::move(paths)) {
    for (const Light& light : scene.lights()) {
        const bool wanted = paths_.continues(paths_.step(paths_.start(), light.event));
        by_power_.add(wanted ? light.power().sum() : 0);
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
    const Vec3 direction = light.quad ? sample_cosine(light.quad->normal, u, turn)
                                      : direction_about({0, 1, 0}, 1 - 2 * u, turn);
    const Rgb emitted = light.power() / probability;

    Walk walk{scene_,
              paths_,
              sampler,
              wavelength,
              {.ray = {scene_.sample_point(light, sampler), direction},
               .state = paths_.step(paths_.start(), light.event)}};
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
