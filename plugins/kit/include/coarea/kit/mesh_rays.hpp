// Rays in lanes against the scene's meshes. Coordinates are from the meshes' origin.
#pragma once

#include <coarea/kit/lanes.hpp>
#include <coarea/scene/mesh.hpp>

namespace coarea {

struct MeshRays {
    Vec3Lanes origin, direction;  // the direction's length is the unit of distance
    Lanes far;

    // Those of the `active` lanes that meet a triangle.
    Mask blocked(const TriangleTree& tree, Mask active) const {
        return from_bits(tree.blocked(probes(active)));
    }

    // Calls `meet(lane, found)` for each of the `active` lanes that meets a triangle.
    template <class Meet>
    void trace(const TriangleTree& tree, Mask active, const Meet& meet) const {
        std::array<TriangleTree::Found, lane_count> found;
        for_each_lane(from_bits(tree.nearest(probes(active), found)),
                      [&](int i) { meet(i, found[i]); });
    }

private:
    TriangleTree::Probes probes(Mask active) const {
        const auto row = [](const Lanes& lanes) {
            return reinterpret_cast<const LaneValue*>(&lanes);
        };
        const auto rows = [&](const Vec3Lanes& v) {
            return Vector<const float*>{row(v.x), row(v.y), row(v.z)};
        };
        return {rows(origin), rows(direction), row(far), bits(active)};
    }
};

}  // namespace coarea
