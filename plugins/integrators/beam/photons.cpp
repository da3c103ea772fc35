#include "photons.hpp"

namespace coarea {

PhotonStore::PhotonStore(const Stage& stage, const PathSet& paths, const Settings& settings)
    : stage_(stage), paths_(paths), settings_(settings) {
    const Medium& medium = stage.scene.medium();
    for (int c = 0; c < 3; ++c) {
        if (medium.sigma_s[c] > 0) thinnest_ = min(thinnest_, medium.sigma_t()[c]);
    }
}

void PhotonStore::add(const PhotonSegment& segment, const Wavelength& wavelength, double place) {
    const Medium& medium = stage_.scene.medium();
    const double radius = settings_.radius, in_fog = segment.fog.length();
    const Rgb power = (segment.dispersed ? segment.power * wavelength.weight : segment.power) /
                      static_cast<double>(settings_.paths_per_pass);
    const auto photon = [&](double distance, double length, const Rgb& weight, float face = 0) {
        return Photon{stage_.local(segment.ray.at(distance)),
                      segment.ray.direction.as<float>(),
                      static_cast<float>(length),
                      (power * weight).as<float>(),
                      face,
                      segment.dispersed};
    };

    if (in_fog > 0 && thinnest_ < infinity) {
        const PathSet::State state = paths_.step(segment.state, Alphabet::volume);
        if (settings_.points) {
            // The thinnest channel's flight keeps every channel's weight bounded.
            const FreeFlight<double> flight(thinnest_, in_fog);
            const double distance = flight.sample(place);
            const double volume = 4 * pi / 3 * radius * square(radius);
            add({Kernel::ball, state}, photon(segment.fog.near + distance, 0,
                                              medium.sigma_s * medium.transmittance(distance) /
                                                  (flight.density(distance) * volume)));
        } else {
            add({Kernel::beam, state},
                photon(segment.fog.near, in_fog, medium.sigma_s / (2 * radius)));
        }
    }

    if (!settings_.points || !segment.hit) return;
    const Hit& hit = *segment.hit;
    const Material& material = hit.surface->material;
    if (material.is_specular() || material.is_black()) return;
    add({Kernel::disc, paths_.step(segment.state, hit.surface->reflection)},
        photon(hit.distance, 0,
               material.color / pi * medium.transmittance(in_fog) / (pi * square(radius)),
               face_of(hit, segment.ray.direction)));
}

void PhotonStore::add(const Sort& sort, const Photon& photon) {
    if (sort.state == PathSet::dead) return;
    if (!settings_.seen_bent && !paths_.completes(sort.state, {Alphabet::eye})) return;
    sorted_[sort].push_back(photon);
    ++size_;
}

void PhotonStore::clear() {
    sorted_.clear();
    size_ = 0;
}

}  // namespace coarea
