// Fills a scene from its YAML, checks every value, and records what was understood.
#pragma once

#include <coarea/scene/scene.hpp>

#include <map>

namespace coarea {

class SceneReader {
public:
    explicit SceneReader(Scene& scene) : scene_(scene) {}
    void read(const Node& yaml);

private:
    void read_camera(const Node& yaml);
    void read_medium(const Node& yaml);
    void read_material(const Node& yaml);
    void read_light(const Node& yaml, Node& resolved);
    void read_shape(const Node& yaml, Node& resolved);
    Material use_material(const Node& name);
    void add_glass(const Solid& glass, const Node& yaml);
    std::string read_name(const Node& yaml, const Node& siblings, Node& resolved);
    void place(Point& point, const Node& yaml) const;

    Scene& scene_;
    std::map<std::string, std::pair<Material, Node>> materials_;  // each with its resolved form
    Node used_materials_ = Node::map();
    std::set<std::string> names_;
};

}  // namespace coarea
