// Triangle meshes. Their rays are traced in single precision, about a point near the meshes.
#pragma once

#include <coarea/assets.hpp>
#include <coarea/scene/shapes.hpp>

#include <optional>
#include <span>

namespace coarea {

// Embree's hierarchy over some meshes. Its coordinates are relative to their common origin.
class TriangleTree {
public:
    struct Probe {
        Vec3f origin, direction;  // the direction's length is the unit of distance
        float near, far;
    };
    struct Found {
        float distance;
        int mesh = -1;  // its place among the meshes given; negative for a miss
        int triangle;
        float u, v;    // the weights of the second and third corners
        Vec3f normal;  // toward the front, of any length
    };
    // Up to 32 rays that start at distance 0, field by field. Neighbouring rays cost less together.
    struct Probes {
        Vector<const float*> origin, direction;
        const float* far;
        unsigned active;  // bit i is ray i; the others are not read
    };

    explicit TriangleTree(std::span<const Mesh* const> meshes);
    TriangleTree(const TriangleTree&) = delete;
    TriangleTree& operator=(const TriangleTree&) = delete;
    ~TriangleTree();

    Found nearest(const Probe& probe) const;
    bool blocked(const Probe& probe) const;
    // Each returns the bits of the rays that meet a mesh. `found` is set for those.
    unsigned nearest(const Probes& probes, std::span<Found> found) const;
    unsigned blocked(const Probes& probes) const;

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

class Mesh {
public:
    enum class Normals : std::uint8_t { none, as_given, everywhere };

    // All of a scene's meshes have one origin. With `solid`, the mesh has an inside.
    Mesh(Triangles triangles, const Affine& placement, const Vec3& origin, Normals normals,
         bool solid);

    const Triangles& triangles() const { return triangles_; }  // positions are from origin()
    const Vec3& origin() const { return origin_; }
    const Box& bounds() const { return bounds_; }
    double area() const { return area_; }
    double volume() const { return volume_; }
    bool closed() const { return closed_; }
    const std::shared_ptr<const TriangleTree>& tree() const { return tree_; }  // of a solid

    std::array<Vec3, 3> corners(int triangle) const;  // from origin()
    Vec3 doubled_area(int triangle) const;            // along the front's normal
    // `u` and `v` are the weights of the second and third corners.
    Vec3 position(int triangle, double u, double v) const;
    Vec3 shading_normal(int triangle, double u, double v, const Vec3& normal) const;
    std::array<double, 2> uv(int triangle, double u, double v) const;
    // How far a ray must start from a triangle, so that rounding cannot make it meet the same one.
    double clearance(int triangle) const;
    static constexpr double rounding = 0x1p-20;  // that, for each unit of its coordinates

    // For a solid: the first stretch of the ray that is inside, and ends after `from`.
    Span<double> inside(const Ray& ray, double from) const;
    bool contains(const Vec3& point) const;

private:
    void measure();
    void turn_inside_out();
    void fill_normals();

    Triangles triangles_;
    Vec3 origin_, opening_;  // opening: the sum of the triangles' areas along their normals
    Box bounds_;
    double area_ = 0, volume_ = 0;
    bool closed_ = false;
    std::shared_ptr<const TriangleTree> tree_;
};

}  // namespace coarea
