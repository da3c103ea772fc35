#include "common/mesh.hpp"

COAREA_PLUGIN(coarea::MeshFormat, "gltf", "glTF: the meshes of its scene, in place.")
