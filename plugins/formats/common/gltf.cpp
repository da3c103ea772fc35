#include "common/gltf.hpp"

#include <cstring>

#include "common/mesh.hpp"
#include "common/mesh_text.hpp"

namespace coarea {
namespace {

std::string json_chunk(const std::string& bytes) {
    struct {
        std::uint32_t magic, version, length, chunk_length, chunk_type;
    } header{};
    if (bytes.size() < sizeof header) throw Error("truncated: it is shorter than a GLB header");
    if (!bytes.starts_with("glTF")) throw Error("not a GLB file: it must start with \"glTF\"");
    std::memcpy(&header, bytes.data(), sizeof header);
    if (bytes.size() < header.length) {
        throw Error("truncated: it has {} of its {} bytes", bytes.size(), header.length);
    }
    return bytes.substr(sizeof header, header.chunk_length);
}

// Assimp would give other geometry than the file means, and say nothing.
void refuse_unsupported(const Node& document) {
    for (const Node used = document.get("extensionsUsed"); const Node& extension : used.items()) {
        for (const char* ending : {"_meshopt_compression", "_mesh_gpu_instancing"}) {
            if (!extension.text().ends_with(ending)) continue;
            throw Error("it uses {}, which cannot be read; export it without", extension.text());
        }
    }
    for (const Node meshes = document.get("meshes"); const Node& mesh : meshes.items()) {
        for (const Node& primitive : mesh.at("primitives").items()) {
            for (const char* name : {"POSITION", "NORMAL", "TEXCOORD_0"}) {
                const Node* accessor = primitive.at("attributes").find(name);
                if (!accessor) continue;
                const Node* type =
                    document.find_path("accessors." + accessor->text() + ".componentType");
                if (constexpr int float32 = 5126; !type || type->integer() == float32) continue;
                throw Error("its {} is quantised, which cannot be read; export floats", name);
            }
        }
    }
}

}  // namespace

Triangles Gltf::read_mesh(const std::string& file) const {
    std::string bytes = read_bytes(file);
    refuse_unsupported(
        parse_json(name() == "glb" ? json_chunk(bytes) : bytes, "truncated or damaged"));
    return import_mesh(file, std::move(bytes));
}

}  // namespace coarea
