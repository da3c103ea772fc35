#include "common/gltf.hpp"

COAREA_PLUGIN(coarea::Gltf, "gltf", "glTF: the meshes of its scene, in place.")
