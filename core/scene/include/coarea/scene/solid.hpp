// The shapes that have an inside, and so can be glass or hold a medium.
#pragma once

#include <coarea/scene/mesh.hpp>

namespace coarea {

struct Prism {
    std::vector<Quad> faces;  // the two ends, then the sides; every normal points outward

    // The triangle (corner, corner + u, corner + v), swept along w.
    static Prism spanning(const Vec3& corner, Vec3 u, Vec3 v, const Vec3& w);
    static Prism box(const Vec3& corner, Vec3 u, Vec3 v,
                     const Vec3& w);  // its ends are parallelograms
    Sphere bounds() const;

    // Where a ray's whole line comes in and goes out. It misses unless the first is the nearer.
    // All the planes decide together, so that no ray slips between two faces.
    struct Crossing {
        double distance;
        int face;
    };
    std::array<Crossing, 2> crossings(const Ray& ray) const;
};

using Solid = std::variant<Sphere, Prism, std::shared_ptr<const Mesh>>;

double volume(const Solid& solid);
Box box_around(const Solid& solid);
bool contains(const Solid& solid, const Vec3& point);
Span<double> inside(const Solid& solid, const Ray& ray, double from);  // the next such stretch

// With a mesh, these two say true whenever the bounding boxes meet.
// Some of the shape's surface is inside the solid, or lies flush on one of its faces.
bool reaches_into(const Shape& shape, const Solid& solid);
bool overlap(const Solid& a, const Solid& b);  // they share some volume, or some area

}  // namespace coarea
