// glTF 2, as JSON or in its binary container.
#pragma once

#include <coarea/format.hpp>

namespace coarea {

class Gltf final : public Format {
public:
    Triangles read_mesh(const std::string& file) const override;
};

}  // namespace coarea
