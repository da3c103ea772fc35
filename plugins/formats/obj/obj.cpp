#include "common/mesh.hpp"

COAREA_PLUGIN(coarea::MeshFormat, "obj", "Wavefront OBJ: a mesh.")
