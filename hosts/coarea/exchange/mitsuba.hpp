// A scene to Mitsuba 3's XML. docs/exchange.md gives the conventions.
#pragma once

#include <coarea/scene/scene.hpp>

#include "coarea/exchange/body.hpp"
#include "coarea/exchange/conversion.hpp"

namespace coarea {

// `yaml` is what the scene was read from; refusals give its lines.
std::string export_mitsuba(const Scene& scene, const Node& yaml, const Node& transport,
                           Conversion& conversion);

namespace mitsuba {

Vec3 vector_of(const Node& list);
// The YAML of one of Scene::media(), as written.
const Node& source_of(const Medium& medium, const Scene& scene, const Node& yaml);

// What fills the space on one side of a surface.
struct Side {
    const Medium* medium = nullptr;
    double ior = 1;

    bool operator==(const Side&) const = default;
};

Side side_at(const Scene& scene, const Vec3& point);

// A shape, an area light, or an invisible boundary of a medium.
struct Piece {
    std::string label;
    Node source;             // as written
    const Surface* surface;  // its first; null if it is invisible
    std::variant<Quad, Solid> geometry;
    Body body;
    Side front, back;  // of a boundary

    bool is_light() const { return surface && surface->light >= 0; }
    bool is_boundary() const { return !surface || surface->material.is_glass(); }
    template <class Form>
    const Form* as() const {
        const auto* solid = std::get_if<Solid>(&geometry);
        return solid ? std::get_if<Form>(solid) : nullptr;
    }
};

// The scene's surfaces, with what lies on their sides. It refuses those that Mitsuba would muddle.
std::vector<Piece> lay_out(const Scene& scene, const Node& yaml, Conversion& conversion);

// Mitsuba's max_depth for these paths, which is -1 for no limit.
int max_depth(const Scene& scene, const Node& transport, const std::vector<Piece>& pieces,
              Conversion& conversion);

}  // namespace mitsuba
}  // namespace coarea
