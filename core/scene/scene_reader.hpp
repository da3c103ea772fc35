// Fills a scene from its YAML, checks every value, and records what was understood.
#pragma once

#include <coarea/scene/scene.hpp>

#include <map>

#include "fields.hpp"
#include "scene_files.hpp"

namespace coarea {

class SceneReader {
public:
    SceneReader(Scene& scene, Registry* formats) : scene_(scene), files_(formats) {}
    void read(const Node& yaml);

private:
    template <class Value>
    using Named = std::map<std::string, std::pair<Value, Node>>;  // each with its resolved form

    template <class Value>
    static const std::pair<Value, Node>& look_up(const Named<Value>& known, const Node& name,
                                                 const char* what) {
        if (const auto found = known.find(name.text()); found != known.end()) return found->second;
        std::vector<std::string> names;
        names.reserve(known.size());
        for (const auto& each : known) names.push_back(each.first);
        name.fail("unknown {} \"{}\"{}", what, name.text(), suggest(name.text(), names));
    }

    void read_camera(const Node& yaml);
    Medium read_medium(const Node& yaml, Node& resolved);
    std::string read_name(const Node& yaml, const Node& siblings, Node& resolved);
    void place(Point& point, const Node& yaml) const;
    void place_camera(const Node& yaml);

    void read_material(const Node& yaml);
    void read_color(const Node& yaml, const char* key, Node otherwise, Material& material,
                    Node& resolved);
    Material use_material(const Node& name);

    void read_light(const Node& yaml, Node& resolved);
    void read_emitter(const std::string& type, const Node& yaml, Light& light, Node& resolved);
    void read_distant(const std::string& type, const Node& yaml, Light& light, Node& resolved);
    void place_light(Light& light, const Node& yaml) const;

    void read_shape(const Node& yaml, Node& resolved);
    std::shared_ptr<const Mesh> read_mesh(const Node& yaml, Node& resolved, Mesh::Normals normals,
                                          bool solid);
    void add_surfaces(Surface surface, const std::variant<Quad, Solid>& geometry, const Node& yaml);
    int use_medium(const Node& name);
    void rank_solids();

    Scene& scene_;
    SceneFiles files_;
    Named<Material> materials_;
    Named<Medium> media_;
    Node used_materials_ = Node::map(), used_media_ = Node::map();
    std::set<std::string> names_;
    std::optional<Vec3> mesh_origin_;
};

}  // namespace coarea
