// Tungsten's vectors, transforms and mesh files.
#include <coarea/format.hpp>

#include <fstream>

#include "coarea/exchange/tungsten.hpp"

namespace coarea::tungsten {
namespace {

namespace fs = std::filesystem;

// The axes of a transform that gives only some: those given are trusted in the order z, y, x.
Basis<double> complete_axes(const Node& json, const Vec3& position) {
    std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    std::array<bool, 3> given{};
    for (const auto& [key, axis] :
         {std::pair{"look_at", 2}, {"up", 1}, {"x_axis", 0}, {"y_axis", 1}, {"z_axis", 2}}) {
        const Node* value = json.find(key);
        if (!value) continue;
        axes[axis] = vector_of(*value) - (value->key() == "look_at" ? position : Vec3{});
        given[axis] = true;
    }
    std::array order{2, 1, 0};
    std::ranges::sort(order, {}, [&](int axis) { return std::pair{!given[axis], -axis}; });
    Vec3 &a = axes[order[0]], &b = axes[order[1]], &c = axes[order[2]];
    if (length(a) == 0) json.fail("this transform's leading axis has no length");
    constexpr double degenerate = 1e-5;
    a = normalize(a);
    b = b - a * dot(a, b);
    if (dot(b, b) < degenerate) b = cross(a, abs(a.x) > abs(a.y) ? Vec3{0, 1, 0} : Vec3{1, 0, 0});
    b = normalize(b);
    c = c - a * dot(a, c) - b * dot(b, c);
    c = dot(c, c) < degenerate ? cross(a, b) : normalize(c);
    if (dot(cross(axes[0], axes[1]), axes[2]) < 0) {
        Vec3& free = axes[!given[0] ? 0 : !given[1] ? 1 : 2];
        free = -free;
    }
    return {axes[0], axes[1], axes[2]};
}

// About z, then x, then y. The last runs against the right-hand rule.
Vec3 turned(Vec3 v, const Vec3& degrees) {
    const auto turn = [](double& from, double& to, double angle) {
        const double c = std::cos(angle * pi / 180), s = std::sin(angle * pi / 180);
        std::tie(from, to) = std::pair{c * from - s * to, s * from + c * to};
    };
    turn(v.x, v.y, degrees.z);
    turn(v.y, v.z, degrees.x);
    turn(v.x, v.z, degrees.y);
    return v;
}

// A count and that many vertices, then a count and that many triangles.
Triangles read_wo3(const std::string& file, std::vector<std::int32_t>& bsdfs) {
    struct Vertex {
        Vec3f position, normal;
        std::array<float, 2> uv;
    };
    struct Face {
        std::array<std::uint32_t, 3> corners;
        std::int32_t bsdf;
    };
    std::ifstream stream(file, std::ios::binary);
    const auto read = [&]<class T>(std::vector<T>& values) {
        std::uint64_t count = 0;
        stream.read(reinterpret_cast<char*>(&count), sizeof count);
        const bool fits = count <= fs::file_size(file) / sizeof(T);
        if (fits) values.resize(count);
        stream.read(reinterpret_cast<char*>(values.data()), std::ssize(values) * sizeof(T));
        if (!fits || !stream) throw Error("it is cut short, or is not a .wo3 mesh");
    };
    std::vector<Vertex> vertices;
    std::vector<Face> faces;
    read(vertices);
    read(faces);
    Triangles mesh;
    for (const Vertex& vertex : vertices) {
        if (!std::isfinite(length(vertex.position))) throw Error("a vertex is not finite");
        mesh.positions.push_back(vertex.position);
        mesh.normals.push_back(vertex.normal);
        mesh.uvs.push_back(vertex.uv);
    }
    for (const Face& face : faces) {
        if (std::ranges::max(face.corners) >= vertices.size()) {
            throw Error("a triangle names a vertex that is not there");
        }
        mesh.corners.push_back(face.corners);
        bsdfs.push_back(face.bsdf);
    }
    return mesh;
}

// Tungsten's `recompute_normals`. A vertex sides with the first triangle that uses it, and takes
// the area-weighted mean of the triangles at its position within 27 degrees of that one. A
// triangle further from it gets a flat corner of its own.
void recompute_normals(Triangles& mesh) {
    const double crease = std::cos(27 * pi / 180);
    const auto place = [&](std::uint32_t i) {
        return std::array{mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z};
    };
    std::map<std::array<float, 3>, std::vector<Vec3>> areas_at;
    for (const auto& corners : mesh.corners) {
        for (const auto corner : corners) {
            areas_at[place(corner)].push_back(area_vector(mesh, corners));
        }
    }
    std::vector<Vec3> sides(mesh.positions.size());
    mesh.normals.assign(mesh.positions.size(), {0, 1, 0});
    for (auto& corners : mesh.corners) {
        if (length(area_vector(mesh, corners)) == 0) continue;
        const Vec3 own = normalize(area_vector(mesh, corners));
        for (std::uint32_t& corner : corners) {
            if (length(sides[corner]) == 0) {
                sides[corner] = own;
                Vec3 sum;
                for (const Vec3& area : areas_at[place(corner)]) {
                    if (dot(area, own) >= crease * length(area)) sum = sum + area;
                }
                mesh.normals[corner] = normalize(sum).as<float>();
            } else if (dot(sides[corner], own) < crease) {
                copy_vertex(mesh, corner, own);
            }
        }
    }
}

void place(Triangles& mesh, const Affine& transform) {
    for (Vec3f& position : mesh.positions) {
        position = transform.point(position.as<double>()).as<float>();
    }
    // Tungsten divides by the squared scales after it turns a normal, not before.
    const auto [x, y, z] = transform.axes;
    for (Vec3f& normal : mesh.normals) {
        const Vec3 n = transform.vector(normal.as<double>());
        const Vec3 scaled{n.x / dot(x, x), n.y / dot(y, y), n.z / dot(z, z)};
        normal = length(scaled) > 0 ? normalize(scaled).as<float>() : Vec3f{};
    }
}

}  // namespace

Vec3 vector_of(const Node& json) {
    if (!json.is_list()) return Vec3{1, 1, 1} * json.number();
    const auto& items = json.items();
    if (items.size() != 3) json.fail("{} must be one number or three", json.key());
    return {items[0].number(), items[1].number(), items[2].number()};
}

Rgb color_of(const Node& json) {
    const auto [r, g, b] = vector_of(json);
    if (std::min({r, g, b}) < 0) json.fail("{} cannot be negative", json.key());
    return {r, g, b};
}

Affine transform_of(const Node& json) {
    if (json.is_list()) {
        if (json.items().size() != 16) json.fail("a matrix must have 16 numbers");
        const auto column = [&m = json.items()](int i) {
            return Vec3{m[i].number(), m[4 + i].number(), m[8 + i].number()};
        };
        return {{column(0), column(1), column(2)}, column(3)};
    }
    const Vec3 position = vector_of(json.get("position", 0));
    const Vec3 scale = vector_of(json.get("scale", 1)), angles = vector_of(json.get("rotation", 0));
    const auto [x, y, z] = complete_axes(json, position);
    return {{turned(x * scale.x, angles), turned(y * scale.y, angles), turned(z * scale.z, angles)},
            position};
}

bool is_orthogonal(const Basis<double>& axes) {
    const auto square_to = [](const Vec3& a, const Vec3& b) {
        return abs(dot(a, b)) < 1e-4 * length(a) * length(b);
    };
    return square_to(axes.x, axes.y) && square_to(axes.y, axes.z) && square_to(axes.z, axes.x);
}

void expect_keys(const Node& json, std::vector<std::string> known, Conversion& conversion) {
    known.insert(known.end(), {"name", "type"});
    for (const Node& entry : json.entries()) {
        if (std::ranges::find(known, entry.key()) != known.end()) continue;
        conversion.note(fmt::format("the key \"{}\" on line {} is ignored, as Tungsten ignores it",
                                    entry.key(), entry.location().line));
    }
}

std::string input_file(const Node& name, Conversion& conversion) {
    std::string file = name.file();
    if (!fs::is_regular_file(file)) name.fail("there is no file \"{}\"", file);
    conversion.protect(file);
    return file;
}

std::vector<Triangles> read_mesh(const Node& primitive, std::size_t bsdf_count,
                                 Conversion& conversion) {
    const Node& name = primitive.at("file");
    const std::string file = input_file(name, conversion);
    const std::string extension = lower_case(fs::path(file).extension().string());
    Triangles mesh;
    std::vector<std::int32_t> bsdfs;
    try {
        if (extension == ".wo3") {
            mesh = read_wo3(file, bsdfs);
        } else if (extension == ".obj") {
            mesh = conversion.registry().make<Format>("obj")->read_mesh(file);
            bsdfs.resize(mesh.corners.size());
        } else {
            throw Error("Tungsten reads only .wo3 and .obj meshes");
        }
    } catch (const Error& error) {
        name.fail("{}: {}", file, error.what());
    }
    if (!primitive.get("smooth", false).boolean()) {
        mesh.normals.clear();
    } else if (primitive.get("recompute_normals", false).boolean()) {
        recompute_normals(mesh);
    } else if (mesh.normals.empty()) {
        name.fail("a smooth mesh without normals has no equivalent; set recompute_normals");
    }
    place(mesh, transform_of(primitive.get("transform")));

    const auto corners = std::exchange(mesh.corners, {});
    std::vector<Triangles> pieces(bsdf_count, mesh);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto piece = std::clamp<std::int64_t>(bsdfs[i], 0, std::ssize(pieces) - 1);
        pieces[piece].corners.push_back(corners[i]);
    }
    return pieces;
}

}  // namespace coarea::tungsten
