// A scene's data, copied into the shader's layout. Of the scene library, only data is used.
#pragma once

#include <coarea/scene/scene.hpp>

#include "heap.hpp"

namespace coarea::megakernel {

// As in shader/scene.glsl.
struct Header {
    Texel eye, right, down, forward;
    int width, height, first_state, volume_event;
    int bands, light_choices, light_count;
    Word reach;
    alignas(16) std::array<Texel, static_cast<std::size_t>(most_listed) * primitive_size> listed;
};

// The shader's specialisation constants, in order.
struct Variant {
    int features, listed_flats, listed_spheres;
};

// The shader works in single precision, so it gets the scene about its middle and in its own units.
struct Units {
    Vec3 origin;
    double length, radiance;

    Vec3 point(const Vec3& p) const { return (p - origin) * (1 / length); }
    Vec3 vector(const Vec3& v) const { return v * (1 / length); }
};

struct Packed {
    Header header{};
    Variant variant{};
    Heap heap;
    Units units;

    bool is_dark() const { return header.first_state == none || header.light_count == 0; }
};

Packed pack(const Scene& scene, const PathSet& paths);

// The steps of pack(). Lists of addresses are in the order of the scene's own lists.
std::vector<int> pack_lights(Packed& packed, const Scene& scene, const PathSet& paths);
void pack_shapes(Packed& packed, const Scene& scene, const std::vector<int>& surfaces,
                 const std::vector<int>& media);

}  // namespace coarea::megakernel
