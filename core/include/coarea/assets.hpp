// What a format plugin hands over from a mesh or a volume file.
#pragma once

#include <coarea/vector.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace coarea {

struct Affine {
    Basis<double> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  // the images of the unit vectors
    Vec3 origin;

    Vec3 vector(const Vec3& v) const { return axes.to_world(v); }
    Vec3 point(const Vec3& p) const { return vector(p) + origin; }
    double determinant() const { return dot(axes.x, cross(axes.y, axes.z)); }
    Affine after(const Affine& first) const {
        return {{vector(first.axes.x), vector(first.axes.y), vector(first.axes.z)},
                point(first.origin)};
    }
    // The inverse transpose, which carries normals.
    Basis<double> dual() const {
        const double scale = 1 / determinant();
        return {cross(axes.y, axes.z) * scale, cross(axes.z, axes.x) * scale,
                cross(axes.x, axes.y) * scale};
    }
    Affine inverse() const {
        const auto [x, y, z] = dual();
        return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, -dual().to_local(origin)};
    }
};

struct Triangles {
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;  // none, or one per position; zero where the file gives none
    std::vector<std::array<float, 2>> uvs;  // none, or one per position; v = 0 is an image's foot
    std::vector<std::array<std::uint32_t, 3>> corners;  // counter-clockwise, seen from the front
};

// Densities at the points with whole coordinates, blended trilinearly. None is negative.
class Grid {
public:
    virtual ~Grid() = default;
    virtual double density(const Vec3& voxel) const = 0;  // called from many threads at once

    Affine placement;  // from voxel coordinates to the file's own space
    // Cubes that hold all of the density, x fastest. The first starts at `corner`.
    Vec3 corner;
    double cell_size = 8;
    std::array<int, 3> cells{};
    struct Bounds {
        float least, most;
    };
    std::vector<Bounds> bounds;  // of density() in each cube, with its faces
    std::string digest;          // of the densities and their placement
};

}  // namespace coarea
