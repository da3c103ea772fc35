// Mesh files through Assimp.
#pragma once

#include <coarea/format.hpp>

namespace coarea {

class MeshFormat : public Format {
public:
    Triangles read_mesh(const std::string& file) const override;
};

}  // namespace coarea
