#include "common/mesh.hpp"

#include <coarea/error.hpp>

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/scene.h>
#include <malloc.h>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <mutex>
#include <span>

#include "common/polygon.hpp"

namespace coarea {
namespace {

class TidiedFiles final : public Assimp::DefaultIOSystem {
public:
    TidiedFiles(std::string file, std::string bytes)
        : file_(std::move(file)), bytes_(std::move(bytes)) {}

    Assimp::IOStream* Open(const char* file, const char* mode) override {
        if (file != file_) return DefaultIOSystem::Open(unescaped(file).c_str(), mode);
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                          bytes_.size());
    }

private:
    // Assimp appends a glTF's URI to its folder, and decodes few of the %XX in it.
    std::string unescaped(std::string path) const {
        std::size_t at = file_.rfind('/') + 1;
        for (; (at = path.find('%', at)) != std::string::npos && at + 2 < path.size(); ++at) {
            unsigned code = 0;
            const char* digits = &path[at + 1];
            if (std::from_chars(digits, digits + 2, code, 16).ptr != digits + 2) continue;
            path.replace(at, 3, 1, static_cast<char>(code));
        }
        return path;
    }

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
    }

    bool out_of_range = false;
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

void append(Triangles& all, const aiMesh& mesh, const Affine& placement, PolygonCutter& cutter) {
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
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices < 3) continue;
        corners.clear();
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            const unsigned vertex = equals[index];
            if (indices[vertex] == unused) indices[vertex] = add(vertex_of(mesh, vertex));
            corners.push_back(indices[vertex]);
        }
        if (mirrored) std::reverse(corners.begin() + 1, corners.end());
        if (corners.size() == 3) {
            all.corners.push_back({corners[0], corners[1], corners[2]});
        } else {
            cutter.cut(corners, all);
        }
    }
}

void append(Triangles& all, const aiScene& scene, const aiNode& node, const Affine& outer,
            PolygonCutter& cutter) {
    const Affine placement = outer.after(affine(node.mTransformation));
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
        append(all, *scene.mMeshes[mesh], placement, cutter);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        append(all, scene, *child, placement, cutter);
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

Triangles run_assimp(const std::string& file, std::string bytes) {
    static std::mutex log_in_use;
    const std::scoped_lock lock(log_in_use);
    DroppedFaces dropped;
    Assimp::Importer importer;
    importer.SetIOHandler(new TidiedFiles(file, std::move(bytes)));
    const aiScene* scene = importer.ReadFile(file, 0);
    if (!scene) throw Error("truncated or damaged: {}", importer.GetErrorString());
    if (dropped.out_of_range) throw Error("a face names a vertex that is not there");
    require_sound_faces(*scene);

    Triangles all;
    PolygonCutter cutter;
    if (scene->mRootNode) append(all, *scene, *scene->mRootNode, {}, cutter);
    cutter.report(file);
    return all;
}

}  // namespace

Triangles import_mesh(const std::string& file, std::string bytes) {
    Triangles all = run_assimp(file, std::move(bytes));
    malloc_trim(0);  // Assimp's block for each face, which the heap would keep
    if (all.corners.empty()) throw Error("it has no triangles");
    if (!all.normals.empty()) all.normals.resize(all.positions.size());
    if (!all.uvs.empty()) all.uvs.resize(all.positions.size());
    return all;
}

}  // namespace coarea
