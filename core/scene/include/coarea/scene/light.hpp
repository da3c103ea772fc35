#pragma once

#include <coarea/path_set.hpp>
#include <coarea/scene/shapes.hpp>

namespace coarea {

struct Light {
    std::string name;
    Point position;            // a quad's centre
    std::optional<Quad> quad;  // none for a point light
    Rgb emission;              // radiance for a quad, intensity for a point
    Symbol event = 0;

    // Per steradian, of the whole light, along a quad's normal.
    Rgb peak_intensity() const {
        COAREA_PART("light");
        return quad ? emission * quad->area() : emission;
    }
    // The fraction of that which leaves in a direction.
    double falloff(const Vec3& direction) const {
        return quad ? max(0, dot(quad->normal, direction)) : 1;
    }
    Rgb power() const { return peak_intensity() * (quad ? pi : 4 * pi); }
    Sphere bounds() const { return quad ? bounding_sphere(*quad) : Sphere{position, 0}; }
    Shape shape() const { return quad ? Shape(*quad) : Shape(bounds()); }
};

}  // namespace coarea
