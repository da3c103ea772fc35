#include "common/mesh.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <malloc.h>
#include <assimp/IOStream.hpp>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <span>

namespace coarea {
namespace {

Affine affine(const aiMatrix4x4& m) {
    return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

Vec3 vector(const aiVector3D& v) { return {v.x, v.y, v.z}; }

void append(Triangles& all, const aiMesh& mesh, const Affine& placement) {
    const auto first = static_cast<std::uint32_t>(all.positions.size());
    const bool mirrored = placement.determinant() < 0;
    const Basis<double> dual = placement.dual();
    if (mesh.HasNormals()) all.normals.resize(first);
    if (mesh.HasTextureCoords(0)) all.uvs.resize(first);
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        const Vec3f position = placement.point(vector(mesh.mVertices[i])).as<float>();
        if (!std::isfinite(length(position.as<double>()))) throw Error("a vertex is not finite");
        all.positions.push_back(position);
        if (mesh.HasNormals()) {
            all.normals.push_back(dual.to_world(vector(mesh.mNormals[i])).as<float>());
        }
        if (mesh.HasTextureCoords(0)) {
            all.uvs.push_back({mesh.mTextureCoords[0][i].x, mesh.mTextureCoords[0][i].y});
        }
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        const unsigned* at = face.mIndices;
        all.corners.push_back(
            {first + at[0], first + at[mirrored ? 2 : 1], first + at[mirrored ? 1 : 2]});
    }
}

void append(Triangles& all, const aiScene& scene, const aiNode& node, const Affine& outer) {
    const Affine placement = outer.after(affine(node.mTransformation));
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
        append(all, *scene.mMeshes[mesh], placement);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        append(all, scene, *child, placement);
    }
}

}  // namespace

Triangles MeshFormat::read_mesh(const std::string& file) const {
    Triangles all;
    {
        Assimp::Importer importer;
        const aiScene* scene =
            importer.ReadFile(file, aiProcess_ValidateDataStructure | aiProcess_Triangulate);
        if (!scene) throw Error("truncated or damaged: {}", importer.GetErrorString());
        append(all, *scene, *scene->mRootNode, {});
    }
    malloc_trim(0);
    if (all.corners.empty()) throw Error("it has no triangles");
    if (!all.normals.empty()) all.normals.resize(all.positions.size());
    if (!all.uvs.empty()) all.uvs.resize(all.positions.size());
    return all;
}

}  // namespace coarea
