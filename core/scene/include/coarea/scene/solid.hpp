// The shapes that have an inside, and so can be glass. All are convex.
#pragma once

#include <coarea/scene/shapes.hpp>

namespace coarea {

struct Prism {
    std::array<Quad, 5> faces;  // the two triangles, then the sides; every normal points outward

    // The triangle (corner, corner + u, corner + v), swept along w.
    static Prism spanning(const Vec3& corner, Vec3 u, Vec3 v, const Vec3& w);
    Sphere bounds() const;

    // Where a ray's whole line comes in and goes out. It misses unless the first is the nearer.
    // All five planes decide together, so that no ray slips between two faces.
    struct Crossing {
        double distance;
        int face;
    };
    std::array<Crossing, 2> crossings(const Ray& ray) const;
};

using Solid = std::variant<Sphere, Prism>;

bool contains(const Solid& solid, const Vec3& point);
// Some of the shape's surface is inside the solid, or lies flush on one of its faces.
bool reaches_into(const Shape& shape, const Solid& solid);
bool overlap(const Solid& a, const Solid& b);  // they share some volume, or some area

}  // namespace coarea
