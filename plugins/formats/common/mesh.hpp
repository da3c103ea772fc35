// Meshes through Assimp. On some damaged files its readers hang, abort or guess, and they misread
// some sound ones, so each format checks and tidies the bytes first.
#pragma once

#include <coarea/assets.hpp>

namespace coarea {

// Assimp reads `bytes` in place of `file`, and any file that they name from the disk.
Triangles import_mesh(const std::string& file, std::string bytes);

struct Polygons {
    std::vector<std::uint32_t> sizes, corners;
};

// Adds polygons over the mesh's positions to its triangles. They may be concave.
void triangulate(const std::string& file, const Polygons& polygons, Triangles& mesh);

inline Vec3f unit_or_zero(const Vec3& v) {
    return length(v) > 0 ? normalize(v).as<float>() : Vec3f{};
}

// Assimp loses the first byte of a binary PLY's body if it is a line feed. So each vertex starts
// with this property, which is 0.
inline constexpr const char* ply_padding = "property uchar padding\n";

}  // namespace coarea
