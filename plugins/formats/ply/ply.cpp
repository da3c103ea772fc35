#include "common/mesh.hpp"

COAREA_PLUGIN(coarea::MeshFormat, "ply", "Stanford PLY, as text or binary: a mesh.")
