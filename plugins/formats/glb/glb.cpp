#include "common/gltf.hpp"

COAREA_PLUGIN(coarea::Gltf, "glb", "Binary glTF: the meshes of its scene, in place.")
