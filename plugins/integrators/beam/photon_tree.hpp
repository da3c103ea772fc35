// Finds the photons near rays that have met glass, a mirror or a lens, and so have no place on the
// film. Boxes bound long beams badly, so each node is a cone, which for points is a sphere.
#pragma once

#include <coarea/kit/tile_view.hpp>

#include <span>

#include "photons.hpp"

namespace coarea {

class PhotonTree {
public:
    // Beams are grouped by where they are within about `reach` of their origins.
    PhotonTree(std::vector<Photon> photons, double radius, double reach);

    // Visits at least every photon within the radius of an active ray, or of a point if they are
    // points. Returns the nodes tested.
    template <class Probe, class Visit>
    std::uint64_t near(const Probe& probe, Mask active, const Visit& visit) const {
        std::uint64_t tested = 0;
        for (std::size_t index = 0; index < nodes_.size(); ++tested) {
            const Cone& cone = nodes_[index];
            if (!any(active && cone.meets(probe))) {
                index = cone.after;
                continue;
            }
            for (const Photon& photon : cone.leaves) visit(photon);
            ++index;
        }
        return tested;
    }

private:
    // The points within radius + spread t of origin + axis t, for some t from 0 to `length`.
    struct Cone {
        Vec3f origin, axis;
        float radius, spread, length;
        std::span<const Photon> leaves;
        std::size_t after;  // the next node that is not below this one

        Mask meets(const Vec3Lanes& point) const {
            return dot(origin - point, origin - point) <= square(radius);
        }
        // Seen along a ray, the axis is at u + v t, and |u + v t| - spread t is convex.
        Mask meets(const CameraRay& ray) const {
            const Vec3Lanes u = cross(origin - ray.origin, ray.direction);
            if (length == 0) return dot(u, u) <= square(radius);
            const Vec3Lanes v = cross(axis, ray.direction), miss = cross(u, v);
            const Lanes speed_squared = dot(v, v), escape = speed_squared - square(spread);
            const Lanes best =
                (spread * sqrt(dot(miss, miss) / escape) - dot(u, v)) / speed_squared;
            const Lanes t = select(escape > 0, min(max(best, 0), length), length);
            return !(coarea::length(u + v * t) > radius + spread * t);  // true for an endless t
        }
    };

    void build(std::span<Photon> photons);
    Cone bound(std::span<const Photon> photons) const;

    std::vector<Photon> photons_;
    std::vector<Cone> nodes_;  // depth first
    double radius_, reach_;
};

}  // namespace coarea
