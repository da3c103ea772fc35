#include "scene_reader.hpp"

namespace coarea {

void SceneReader::read_light(const Node& yaml, Node& resolved) {
    Node& entry = resolved.push(Node::map());
    Fields fields(yaml, entry);
    const std::vector<std::string> types{"point", "quad",        "spot",       "sphere",
                                         "mesh",  "directional", "environment"};
    const std::string type = fields.type("light type", types);
    scene_.features_.insert(type + " light");
    Light light{read_name(yaml, resolved, entry)};
    light.type = static_cast<Light::Type>(std::ranges::find(types, type) - types.begin());
    if (light.has_surface()) {
        read_emitter(type, yaml, light, entry);
    } else if (light.is_distant()) {
        read_distant(type, yaml, light, entry);
    } else if (type == "point") {
        yaml.allow("a point light", {"type", "name", "position", "intensity"});
        light.position = {fields.vector("position")};
        light.emission = fields.color("intensity", any_amount);
    } else {
        yaml.allow("a spot light",
                   {"type", "name", "position", "look_at", "intensity", "angle", "inner_angle"});
        light.position = {fields.vector("position")};
        const Vec3 gaze = fields.vector("look_at") - light.position;
        if (length(gaze) == 0) yaml.at("look_at").fail("look_at is the light's own position");
        light.axis = normalize(gaze);
        light.emission = fields.color("intensity", any_amount);
        const double angle = fields.number("angle", {0, 180});
        if (angle == 0) yaml.at("angle").fail("angle must be above 0");
        light.outer = angle * pi / 180;
        light.inner = fields.number("inner_angle", {0, angle}, angle) * pi / 180;
    }
    scene_.lights_.push_back(std::move(light));
}

void SceneReader::read_emitter(const std::string& type, const Node& yaml, Light& light,
                               Node& resolved) {
    Fields fields(yaml, resolved);
    if (type == "quad") {
        yaml.allow("a quad light", {"type", "name", "corner", "u", "v", "radiance"});
        const Quad quad = fields.quad();
        light.quad = quad;
        light.position = {quad.center};
    } else if (type == "sphere") {
        yaml.allow("a sphere light", {"type", "name", "center", "radius", "radiance"});
        light.position = {fields.vector("center")};
        light.radius = fields.inside("radius", {0, any_coordinate.max});
    } else {
        yaml.allow("a mesh light",
                   {"type", "name", "file", "scale", "rotate", "translate", "matrix", "radiance"});
        light.mesh = read_mesh(yaml, resolved, Mesh::Normals::none, false);
        const Sphere bounds = bounding_sphere(light.mesh);
        light.position = {bounds.center};
        light.radius = bounds.radius;
        auto triangles = std::make_shared<Distribution>();
        for (int t = 0; t < std::ssize(light.mesh->triangles().corners); ++t)
            triangles->add(length(light.mesh->doubled_area(t)));
        light.triangles = std::move(triangles);
    }
    light.emission = fields.color("radiance", any_amount);
    light.position.surface = static_cast<int>(scene_.surfaces_.size());
    scene_.surfaces_.push_back(
        {light.name, false, light.shape(), {}, static_cast<int>(scene_.lights_.size())});
}

void SceneReader::read_distant(const std::string& type, const Node& yaml, Light& light,
                               Node& resolved) {
    Fields fields(yaml, resolved);
    if (type == "directional") {
        yaml.allow("a directional light", {"type", "name", "direction", "irradiance"});
        light.axis = fields.direction("direction");
        light.emission = fields.color("irradiance", any_amount);
    } else {
        yaml.allow("an environment light", {"type", "name", "radiance", "file", "rotate"});
        light.emission = fields.color("radiance", any_amount, 1);
        Image picture = yaml.find("file") ? files_.picture(yaml, resolved, any_amount)
                                          : Image{1, 1, {Rgbf::grey(1)}};
        light.environment = std::make_shared<Environment>(std::move(picture), fields.rotation());
    }
    const Medium& medium = scene_.medium();
    if (medium.sigma_t().peak() > 0 && !medium.bounds && !medium.density) {
        yaml.fail(
            "{} light comes from infinitely far, and cannot cross endless fog; give the medium "
            "bounds",
            type);
    }
}

void SceneReader::place_light(Light& light, const Node& yaml) const {
    if (light.is_distant()) return;
    if (!light.has_surface()) return place(light.position, yaml);
    light.straddles_glass = std::ranges::any_of(scene_.glass_, [&](const Scene::Glass& glass) {
        return reaches_into(light.shape(), glass.solid);
    });
}

}  // namespace coarea
