#include "photon_tree.hpp"

namespace coarea {

PhotonTree::PhotonTree(std::vector<Photon> photons, double radius, double reach)
    : photons_(std::move(photons)), radius_(radius), reach_(reach) {
    build(photons_);
}

void PhotonTree::build(std::span<Photon> photons) {
    constexpr std::size_t most_leaves = 12;
    const std::size_t index = nodes_.size();
    nodes_.push_back(bound(photons));
    if (photons.size() <= most_leaves) {
        nodes_[index].leaves = photons;
    } else {
        const auto keys = [this](const Photon& photon) {
            const Vec3f step = photon.direction * static_cast<float>(min(photon.length, reach_));
            return std::array{photon.origin.x, photon.origin.y, photon.origin.z,
                              step.x,          step.y,          step.z};
        };
        auto low = keys(photons.front()), high = low;
        for (const Photon& photon : photons) {
            const auto key = keys(photon);
            for (std::size_t k = 0; k < key.size(); ++k) {
                low[k] = std::min(low[k], key[k]);
                high[k] = std::max(high[k], key[k]);
            }
        }
        std::size_t widest = 0;
        for (std::size_t k = 1; k < low.size(); ++k) {
            if (high[k] - low[k] > high[widest] - low[widest]) widest = k;
        }
        const std::size_t half = photons.size() / 2;
        std::ranges::nth_element(photons, photons.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Photon& photon) { return keys(photon)[widest]; });
        build(photons.first(half));
        build(photons.subspan(half));
    }
    nodes_[index].after = nodes_.size();
}

PhotonTree::Cone PhotonTree::bound(std::span<const Photon> photons) const {
    Vec3 origins, directions;
    for (const Photon& photon : photons) {
        origins = origins + photon.origin;
        directions = directions + photon.direction;
    }
    const double share = 1 / static_cast<double>(photons.size());
    Cone cone{(origins * share).as<float>(), (directions * share).as<float>()};
    for (const Photon& photon : photons) {
        cone.radius = std::max(cone.radius, length(photon.origin - cone.origin));
        cone.spread = std::max(cone.spread, length(photon.direction - cone.axis));
        cone.length = std::max(cone.length, photon.length);
    }
    cone.radius += static_cast<float>(radius_);
    return cone;
}

}  // namespace coarea
