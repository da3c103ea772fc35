#include "common/mesh.hpp"

#include <coarea/error.hpp>

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <malloc.h>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

namespace coarea {
namespace {

class TidiedFiles final : public Assimp::DefaultIOSystem {
public:
    TidiedFiles(std::string file, std::string bytes)
        : file_(std::move(file)), bytes_(std::move(bytes)) {}

    bool Exists(const char* file) const override {
        return file == file_ || DefaultIOSystem::Exists(file);
    }
    Assimp::IOStream* Open(const char* file, const char* mode) override {
        if (file != file_) return DefaultIOSystem::Open(file, mode);
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                          bytes_.size());
    }

private:
    std::string file_, bytes_;
};

// Assimp drops the faces that it cannot use, and tells only its one global log.
class DroppedFaces final : public Assimp::LogStream {
public:
    DroppedFaces() {
        Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)->attachStream(this);
    }
    ~DroppedFaces() override {
        Assimp::DefaultLogger::get()->detachStream(this);
        Assimp::DefaultLogger::kill();
    }
    void write(const char* message) override {
        const std::string_view text = message;
        out_of_range = out_of_range || text.find("out-of-range indices") != std::string::npos;
        uncut += int{text.find("Failed to triangulate") != std::string::npos};
    }

    bool out_of_range = false;
    int uncut = 0;
};

Affine affine(const aiMatrix4x4& m) {
    return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

// A position, a normal and texture coordinates.
using Vertex = std::array<float, 8>;

Vertex vertex_of(const aiMesh& mesh, unsigned i) {
    const aiVector3D p = mesh.mVertices[i], n = mesh.mNormals ? mesh.mNormals[i] : aiVector3D(),
                     uv = mesh.mTextureCoords[0] ? mesh.mTextureCoords[0][i] : aiVector3D();
    return {p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y};
}

// For each vertex, an equal one that is no later, since many files give every corner its own.
// Assimp's step to join them is slow, and also joins those that are merely close. A collision in
// the table only leaves a vertex unshared.
std::vector<unsigned> first_equals(const aiMesh& mesh) {
    std::vector<unsigned> equals(mesh.mNumVertices), table(std::bit_ceil(equals.size() / 2 + 64));
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        const Vertex vertex = vertex_of(mesh, i);
        std::uint64_t hash = 0;
        for (const float value : vertex) {
            if (!std::isfinite(value)) throw Error("a vertex holds {}, which is not finite", value);
            hash = (std::rotl(hash, 23) ^ std::bit_cast<std::uint32_t>(value)) * 0x9e3779b97f4a7c15;
        }
        unsigned& earlier = table[(hash >> 32) & (table.size() - 1)];
        if (vertex_of(mesh, earlier) != vertex) earlier = i;
        equals[i] = earlier;
    }
    return equals;
}

void append(Triangles& all, const aiMesh& mesh, const Affine& placement) {
    // The dual but for its length, so that a node that flattens its mesh still has one.
    const auto [x, y, z] = placement.axes;
    const Basis<double> cofactors{cross(y, z), cross(z, x), cross(x, y)};
    const bool mirrored = placement.determinant() < 0;
    const auto add = [&](const Vertex& v) {
        const std::size_t index = all.positions.size();
        all.positions.push_back(placement.point({v[0], v[1], v[2]}).as<float>());
        if (!std::isfinite(length(all.positions.back().as<double>()))) {
            throw Error("a node puts a vertex at a position that is not finite");
        }
        if (mesh.HasNormals()) {
            const Vec3 normal = cofactors.to_world(Vec3{v[3], v[4], v[5]}) * (mirrored ? -1 : 1);
            all.normals.resize(index);
            all.normals.push_back(unit_or_zero(normal));
        }
        if (mesh.HasTextureCoords(0)) {
            all.uvs.resize(index);
            all.uvs.push_back({v[6], v[7]});
        }
        return static_cast<std::uint32_t>(index);
    };

    constexpr std::uint32_t unused = -1;
    const std::vector<unsigned> equals = first_equals(mesh);
    std::vector<std::uint32_t> indices(equals.size(), unused);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        auto& corners = all.corners.emplace_back();
        for (int c = 0; c < 3; ++c) {
            const unsigned vertex = equals[face.mIndices[c]];
            if (indices[vertex] == unused) indices[vertex] = add(vertex_of(mesh, vertex));
            corners[c] = indices[vertex];
        }
        if (mirrored) std::swap(corners[1], corners[2]);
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

// Assimp's own validation also refuses flaws in materials and animations, which are not read here.
void require_sound_faces(const aiScene& scene) {
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        if (!mesh->mVertices) throw Error("a mesh in it has no positions");
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
                if (index < mesh->mNumVertices) continue;
                throw Error("a face names vertex {}, but there are {}, counted from 0",
                            static_cast<int>(index), mesh->mNumVertices);
            }
        }
    }
}

// The extension of `name` picks the reader, and messages speak of `file`.
std::unique_ptr<aiScene> triangulated(const std::string& file, const std::string& name,
                                      std::string bytes) {
    static std::mutex log_in_use;
    const std::scoped_lock lock(log_in_use);
    DroppedFaces dropped;
    Assimp::Importer importer;
    importer.SetIOHandler(new TidiedFiles(name, std::move(bytes)));
    const auto require = [&](const aiScene* scene) -> const aiScene& {
        if (!scene) throw Error("truncated or damaged: {}", importer.GetErrorString());
        return *scene;
    };
    require_sound_faces(require(importer.ReadFile(name, 0)));
    if (dropped.out_of_range) throw Error("a face names a vertex that is not there");
    require(importer.ApplyPostProcessing(aiProcess_Triangulate));
    if (dropped.uncut > 0) {
        fmt::print(stderr, "{}: {} polygons cross themselves or have no area, and are left out\n",
                   file, dropped.uncut);
    }
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

}  // namespace

void triangulate(const std::string& file, const Polygons& polygons, Triangles& mesh) {
    // Assimp triangulates only what it has read, and it keeps the order of a PLY's vertices.
    std::string ply = fmt::format(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{}"
        "property float x\nproperty float y\nproperty float z\n"
        "element face {}\nproperty list uint uint vertex_indices\nend_header\n",
        mesh.positions.size(), ply_padding, polygons.sizes.size());
    const auto put = [&](const auto* values, std::size_t count) {
        ply.append(reinterpret_cast<const char*>(values), count * sizeof *values);
    };
    for (const Vec3f& position : mesh.positions) {
        ply += '\0';
        put(&position, 1);
    }
    for (const std::uint32_t* next = polygons.corners.data(); const auto size : polygons.sizes) {
        put(&size, 1);
        put(std::exchange(next, next + size), size);
    }
    auto scene = triangulated(file, "polygons.ply", std::move(ply));
    for (const aiFace& face : std::span(scene->mMeshes[0]->mFaces, scene->mMeshes[0]->mNumFaces)) {
        mesh.corners.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    scene.reset();
    malloc_trim(0);
}

Triangles import_mesh(const std::string& file, std::string bytes) {
    Triangles all;
    if (const auto scene = triangulated(file, file, std::move(bytes)); scene->mRootNode) {
        append(all, *scene, *scene->mRootNode, {});
    }
    malloc_trim(0);  // Assimp's block for each face, which the heap would keep
    if (all.corners.empty()) throw Error("it has no triangles");
    if (!all.normals.empty()) all.normals.resize(all.positions.size());
    if (!all.uvs.empty()) all.uvs.resize(all.positions.size());
    return all;
}

}  // namespace coarea
