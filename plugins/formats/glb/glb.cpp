#include "common/mesh.hpp"

COAREA_PLUGIN(coarea::MeshFormat, "glb", "Binary glTF: the meshes of its scene, in place.")
