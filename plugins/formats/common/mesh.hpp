// Meshes through Assimp. On some damaged files its readers hang, abort or guess, and they misread
// some sound ones, so each format checks and tidies the bytes first.
#pragma once

#include <coarea/assets.hpp>

namespace coarea {

// Assimp reads `bytes` in place of `file`, and any file that they name from the disk.
Triangles import_mesh(const std::string& file, std::string bytes);

inline Vec3f unit_or_zero(const Vec3& v) {
    return length(v) > 0 ? normalize(v).as<float>() : Vec3f{};
}

}  // namespace coarea
