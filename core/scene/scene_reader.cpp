#include "scene_reader.hpp"

#include <cctype>

namespace coarea {
namespace {

constexpr Range any_coordinate{-1e12, 1e12};
constexpr Range any_amount{0, 1e24};
constexpr Range any_index{0, 100};
constexpr int max_side = 32768;

// Reads the values of one map, and copies each to `resolved` in its canonical form.
class Fields {
public:
    Fields(const Node& yaml, Node& resolved) : yaml_(yaml), resolved_(resolved) {}

    std::string type(const char* what, const std::vector<std::string>& valid, Node otherwise = {}) {
        return resolved_.set("type", value("type", std::move(otherwise)).choice(what, valid))
            .text();
    }
    double number(const char* key, Range range, Node otherwise = {}) {
        return resolved_.set(key, value(key, std::move(otherwise)).number(range)).number();
    }
    // Strictly between the ends of the range.
    double inside(const char* key, Range range, Node otherwise = {}) {
        const double found = number(key, {}, std::move(otherwise));
        if (found <= range.min) yaml_.at(key).fail("{} must be above {}", key, range.min);
        if (found >= range.max) yaml_.at(key).fail("{} must be below {}", key, range.max);
        return found;
    }
    Vec3 vector(const char* key, Node otherwise = {}) {
        const auto [x, y, z] = triple(value(key, std::move(otherwise)), key, any_coordinate);
        return {x, y, z};
    }
    Rgb color(const char* key, Range range, Node otherwise = {}) {
        Node given = value(key, std::move(otherwise));
        if (!given.is_list()) {
            const double grey = given.number(range);
            given = Node::list({grey, grey, grey});
        }
        const auto [r, g, b] = triple(given, key, range);
        return {r, g, b};
    }
    Quad quad() {
        const Vec3 corner = vector("corner"), u = vector("u"), v = vector("v");
        if (length(cross(u, v)) <= 1e-9 * length(u) * length(v)) {
            yaml_.at("v").fail("this quad has no area: u and v are parallel, or one is zero");
        }
        return Quad::spanning(corner, u, v);
    }
    Prism prism() {
        const Vec3 corner = vector("corner"), u = vector("u"), v = vector("v"), w = vector("w");
        if (abs(dot(cross(u, v), w)) <= 1e-9 * length(u) * length(v) * length(w)) {
            yaml_.at("w").fail("this prism has no volume: u, v and w lie in one plane");
        }
        return Prism::spanning(corner, u, v, w);
    }

private:
    Node value(const char* key, Node otherwise) const {
        return otherwise.is_null() ? yaml_.at(key) : yaml_.get(key, std::move(otherwise));
    }
    std::array<double, 3> triple(const Node& list, const char* key, Range range) {
        if (!list.is_list() || list.items().size() != 3) {
            list.fail("{} must be a list of three numbers, as in [0, 1.5, 2]", key);
        }
        std::array<double, 3> values{};
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = Node::map().set(key, list.items()[i]).number(range);  // named, for errors
        }
        resolved_.set(key, Node::list_of(values));
        return values;
    }

    const Node& yaml_;
    Node& resolved_;
};

// Cauchy's law is n = A + B / wavelength^2, with the wavelength in micrometres.
double cauchy_factor(double nanometres) { return 1e6 / square(nanometres); }

Material glass_by_cauchy(const Node& terms, Node& resolved) {
    if (!terms.is_list() || terms.items().size() != 2) {
        terms.fail("cauchy must be [A, B], with B in square micrometres, as in [1.5046, 0.0042]");
    }
    const double a = Node::map().set("Cauchy's A", terms.items()[0]).number();
    const double b = Node::map().set("Cauchy's B", terms.items()[1]).number();
    resolved.set("cauchy", Node::list({a, b}));
    return {Material::Type::dielectric, Rgb::grey(1), a + b * cauchy_factor(Wavelength::reference),
            b};
}

Material glass_by_ior(const Node& yaml, Node& resolved) {
    Fields fields(yaml, resolved);
    Material glass{Material::Type::dielectric, Rgb::grey(1), fields.inside("ior", any_index)};
    if (yaml.get("abbe").is_null()) return glass;
    // The Abbe number is (n_d - 1) / (n_F - n_C), at these lines of hydrogen.
    constexpr double f_line = 486.13, c_line = 656.27;
    const double spread = (glass.ior - 1) / fields.inside("abbe", {0, infinity});
    glass.cauchy_b = spread / (cauchy_factor(f_line) - cauchy_factor(c_line));
    return glass;
}

Material read_glass(const Node& yaml, Node& resolved) {
    yaml.allow("a dielectric", {"type", "ior", "abbe", "cauchy"});
    const Node cauchy = yaml.get("cauchy");
    if (!cauchy.is_null() && !(yaml.get("ior").is_null() && yaml.get("abbe").is_null())) {
        cauchy.fail(
            "cauchy gives the index at every wavelength; leave out ior and abbe, or cauchy");
    }
    const Material glass =
        cauchy.is_null() ? glass_by_ior(yaml, resolved) : glass_by_cauchy(cauchy, resolved);
    for (const double end : {Wavelength::shortest, Wavelength::longest}) {
        const double index = glass.ior_at({end});
        if (index > any_index.min && index < any_index.max) continue;
        yaml.at(cauchy.is_null() ? "abbe" : "cauchy")
            .fail(
                "this gives an index of {:.4g} at {} nm; it must be above {} and below {} from {} "
                "to {} nm",
                index, end, any_index.min, any_index.max, Wavelength::shortest,
                Wavelength::longest);
    }
    return glass;
}

}  // namespace

void SceneReader::read(const Node& yaml) {
    if (!yaml.is_map()) yaml.fail("a scene is a map with a camera, lights and so on");
    yaml.allow("the scene", {"transport", "camera", "medium", "materials", "shapes", "lights"});
    scene_.transport_ = yaml.get("transport", "L .* E");
    read_camera(yaml.at("camera"));
    if (const Node medium = yaml.get("medium"); !medium.is_null()) read_medium(medium);
    const Node materials = yaml.get("materials"), shapes = yaml.get("shapes");
    for (const Node& material : materials.entries()) read_material(material);

    const Node& lights = yaml.at("lights");
    Node resolved_lights, resolved_shapes;
    resolved_lights = Node::map().set("lights", Node::list());
    resolved_shapes = Node::map().set("shapes", Node::list());
    for (const Node& light : lights.items()) read_light(light, resolved_lights);
    for (const Node& shape : shapes.items()) read_shape(shape, resolved_shapes);
    scene_.resolved_.set("materials", used_materials_);
    scene_.resolved_.set("shapes", resolved_shapes);
    scene_.resolved_.set("lights", resolved_lights);

    for (std::size_t i = 0; i < scene_.lights_.size(); ++i) {
        Light& light = scene_.lights_[i];
        if (!light.quad) place(light.position, lights.items()[i]);
    }
    Camera& camera = scene_.camera_;
    if (!camera.orthographic) {
        place(camera.position, yaml.at("camera"));
        const bool in_fog = scene_.coefficients(camera.position).sigma_s.peak() > 0;
        for (const Light& light : scene_.lights_) {
            if (in_fog && !light.quad && length(light.position - camera.position) == 0) {
                yaml.at("camera").fail(
                    "the point light {} is at the pinhole, so the fog there is infinitely bright; "
                    "move one of them",
                    light.name);
            }
        }
    } else if (std::ranges::any_of(scene_.glass_, [&](const Solid& glass) {
                   return reaches_into(camera.aperture(), glass);
               })) {
        yaml.at("camera").fail("the orthographic window cuts glass; move the camera back");
    }
}

void SceneReader::place(Point& point, const Node& yaml) const {
    point.in_glass = scene_.in_glass(point);
    for (int index = 0; index < std::ssize(scene_.surfaces_); ++index) {
        const Surface& surface = scene_.surfaces_[index];
        if (!touches(surface.shape, point)) continue;
        if (scene_.solid(surface)) {
            yaml.at("position")
                .fail("this lies on the {} {}; move it in or out",
                      surface.prism >= 0 ? "prism" : "sphere", surface.name);
        }
        point.surface = index;
    }
}

void SceneReader::read_camera(const Node& yaml) {
    yaml.allow("camera", {"type", "position", "look_at", "up", "fov", "resolution"});
    Node& resolved = scene_.resolved_.set("camera", Node::map());
    Fields fields(yaml, resolved);
    Camera& camera = scene_.camera_;
    const std::string type = fields.type("camera type", {"pinhole", "orthographic"}, "pinhole");
    scene_.features_.insert(type + " camera");
    camera.orthographic = type == "orthographic";
    camera.position = {fields.vector("position")};
    const Vec3 gaze = fields.vector("look_at") - camera.position;
    if (length(gaze) == 0) yaml.at("look_at").fail("look_at is the camera's own position");
    const Vec3 up = fields.vector("up", Node::list({0, 1, 0}));
    if (length(cross(gaze, up)) <= 1e-9 * length(gaze) * length(up)) {
        yaml.get("up", yaml).fail("up is zero, or parallel to the direction of view");
    }
    camera.forward = normalize(gaze);
    camera.right = normalize(cross(gaze, up));
    camera.down = cross(camera.forward, camera.right);
    const double film_width = 2 * std::tan(fields.inside("fov", {0, 180}) * pi / 360);

    const Node& resolution = yaml.at("resolution");
    if (!resolution.is_list() || resolution.items().size() != 2) {
        resolution.fail("resolution must be [width, height]");
    }
    const auto side = [&](const char* name, int i) {
        return static_cast<int>(
            Node::map().set(name, resolution.items()[i]).integer({1, max_side}));
    };
    camera.width = side("the width", 0);
    camera.height = side("the height", 1);
    resolved.set("resolution", Node::list({camera.width, camera.height}));
    camera.pixel_size = film_width * (camera.orthographic ? length(gaze) : 1) / camera.width;
}

void SceneReader::read_medium(const Node& yaml) {
    yaml.allow("medium", {"sigma_s", "sigma_a", "g", "bounds"});
    Node& resolved = scene_.resolved_.set("medium", Node::map());
    Fields fields(yaml, resolved);
    Medium& medium = scene_.medium_;
    medium.sigma_s = fields.color("sigma_s", any_amount, 0);
    medium.sigma_a = fields.color("sigma_a", any_amount, 0);
    medium.g = fields.inside("g", {-1, 1}, 0);
    scene_.features_.insert("homogeneous medium");

    const Node bounds = yaml.get("bounds");
    if (bounds.is_null()) return;
    bounds.allow("bounds", {"min", "max"});
    Fields corners(bounds, resolved.set("bounds", Node::map()));
    const Box box{corners.vector("min"), corners.vector("max")};
    if (const Vec3 size = box.high - box.low; std::min({size.x, size.y, size.z}) <= 0) {
        bounds.at("max").fail("max must be above min on every axis");
    }
    medium.bounds = box;
}

void SceneReader::read_material(const Node& yaml) {
    auto& [material, resolved] = materials_[yaml.key()];
    Fields fields(yaml, resolved);
    const std::string type = fields.type("material type", {"diffuse", "mirror", "dielectric"});
    if (type == "diffuse") {
        yaml.allow("a diffuse material", {"type", "albedo"});
        material = {Material::Type::diffuse, fields.color("albedo", {0, 1})};
    } else if (type == "mirror") {
        yaml.allow("a mirror", {"type", "reflectance"});
        material = {Material::Type::mirror, fields.color("reflectance", {0, 1}, 1)};
    } else {
        material = read_glass(yaml, resolved);
    }
}

std::string SceneReader::read_name(const Node& yaml, const Node& siblings, Node& resolved) {
    const Node* given = yaml.find("name");
    std::string name =
        given ? given->text() : fmt::format("{}.{}", siblings.key(), siblings.items().size() - 1);
    const Node& where = given ? *given : yaml;
    std::string compact = name;  // as a transport expression sees it
    std::erase_if(compact, [](unsigned char c) { return std::isspace(c) != 0; });
    if (compact.empty() || name.find_first_of("<>") != std::string::npos) {
        where.fail("a name cannot be empty, or hold < or >");
    }
    if (!names_.insert(compact).second) where.fail("the name \"{}\" is used twice", name);
    if (given) resolved.set("name", name);
    return name;
}

void SceneReader::read_light(const Node& yaml, Node& resolved) {
    Node& entry = resolved.push(Node::map());
    Fields fields(yaml, entry);
    const std::string type = fields.type("light type", {"point", "quad"});
    scene_.features_.insert(type + " light");
    Light light{read_name(yaml, resolved, entry)};
    if (type == "point") {
        yaml.allow("a point light", {"type", "name", "position", "intensity"});
        light.position = {fields.vector("position")};
        light.emission = fields.color("intensity", any_amount);
    } else {
        yaml.allow("a quad light", {"type", "name", "corner", "u", "v", "radiance"});
        const Quad quad = fields.quad();
        light.quad = quad;
        light.position = {quad.center, static_cast<int>(scene_.surfaces_.size())};
        light.emission = fields.color("radiance", any_amount);
        scene_.surfaces_.push_back(
            {light.name, false, quad, {}, static_cast<int>(scene_.lights_.size())});
    }
    scene_.lights_.push_back(std::move(light));
}

void SceneReader::read_shape(const Node& yaml, Node& resolved) {
    Node& entry = resolved.push(Node::map());
    Fields fields(yaml, entry);
    const std::string type = fields.type("shape type", {"sphere", "quad", "prism"});
    scene_.features_.insert(type);
    Surface surface{read_name(yaml, resolved, entry), yaml.find("name") != nullptr};
    std::vector<Shape> faces;
    if (type == "sphere") {
        yaml.allow("a sphere", {"type", "name", "center", "radius", "material"});
        faces = {Sphere{fields.vector("center"), fields.inside("radius", {0, any_coordinate.max})}};
    } else if (type == "quad") {
        yaml.allow("a quad", {"type", "name", "corner", "u", "v", "material"});
        faces = {fields.quad()};
    } else {
        yaml.allow("a prism", {"type", "name", "corner", "u", "v", "w", "material"});
        surface.prism = static_cast<int>(scene_.prisms_.size());
        const Prism& prism = scene_.prisms_.emplace_back(fields.prism());
        faces.assign(prism.faces.begin(), prism.faces.end());
    }
    const Node& material = yaml.at("material");
    surface.material = use_material(material);
    entry.set("material", material.text());
    for (const Shape& face : faces) {
        surface.shape = face;
        scene_.surfaces_.push_back(surface);
        ++surface.face;
    }
    if (!surface.material.is_glass()) return;
    const auto solid = scene_.solid(surface);
    if (!solid) material.fail("glass must enclose a volume, and a quad has no inside");
    add_glass(*solid, yaml);
}

Material SceneReader::use_material(const Node& name) {
    const auto found = materials_.find(name.text());
    if (found == materials_.end()) {
        std::vector<std::string> known;
        known.reserve(materials_.size());
        for (const auto& material : materials_) known.push_back(material.first);
        name.fail("unknown material \"{}\"{}", name.text(), suggest(name.text(), known));
    }
    const auto& [material, resolved] = found->second;
    used_materials_.set(name.text(), resolved);
    scene_.features_.insert(resolved.at("type").text());
    if (material.disperses()) scene_.features_.insert("dispersion");
    return material;
}

void SceneReader::add_glass(const Solid& glass, const Node& yaml) {
    for (const Solid& other : scene_.glass_) {
        if (overlap(glass, other)) scene_.features_.insert("overlapping glass");
    }
    scene_.glass_.push_back(glass);

    // Rounding would decide whether such a light shines in the glass or in the fog.
    const auto* prism = std::get_if<Prism>(&glass);
    if (!prism) return;
    for (const Light& light : scene_.lights_) {
        const auto holds_light = [&](const Quad& face) { return coplanar(face, light.shape()); };
        if (std::ranges::any_of(prism->faces, holds_light) && reaches_into(light.shape(), glass)) {
            yaml.fail("the light {} lies on a face of this glass; move it in or out", light.name);
        }
    }
}

}  // namespace coarea
