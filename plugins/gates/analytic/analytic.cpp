// Holds an integrator to closed forms and converged quadrature. The cases are in docs/gates.md.
//
//     - {gate: analytic, integrator: cone}
#include <array>

#include "known_answers.hpp"
#include "truth.hpp"

namespace coarea::analytic {
namespace {

// What the camera sees, in truth.hpp's coordinates.
struct Stage {
    Lens lens;
    Fog fog;
    std::vector<Lamp> lamps;

    // The scene, with its coordinates cycled so that depth runs along x, y or z.
    Node scene(char axis = 'z') const {
        const auto at = [axis](const Vec3& v) {
            return to_node(axis == 'x' ? Vec3{v.z, v.x, v.y}
                                       : (axis == 'y' ? Vec3{v.y, v.z, v.x} : v));
        };
        Node scene = Node::map();
        scene.set("camera", Node::map({{"type", lens.orthographic ? "orthographic" : "pinhole"},
                                       {"position", at({})},
                                       {"look_at", at(lens.gaze)},
                                       {"up", at({0, 1, 0})},
                                       {"fov", std::atan(lens.half_width) * 360 / pi},
                                       {"resolution", Node::list({lens.pixels, lens.pixels})}}));
        if (fog.near < fog.far) {
            Node& medium = scene.set("medium", Node::map({{"sigma_s", to_node(fog.sigma_s)},
                                                          {"sigma_a", to_node(fog.sigma_a)},
                                                          {"g", fog.g}}));
            constexpr double wide = 4;  // beyond every lamp, and all that is in view
            if (fog.far < infinity) {
                medium.set("bounds", Node::map({{"min", at({-wide, -wide, -fog.far})},
                                                {"max", at({wide, wide, -fog.near})}}));
            }
        }
        Node& lights = scene.set("lights", Node::list());
        for (const Lamp& lamp : lamps) {
            const Node emission = to_node(lamp.emission);
            const Node corner = at(lamp.center - (lamp.u + lamp.v) * 0.5);
            lights.push(
                lamp.is_point()
                    ? Node::map({{"type", "point"}, {"position", corner}, {"intensity", emission}})
                    : Node::map({{"type", "quad"},
                                 {"corner", corner},
                                 {"u", at(lamp.u)},
                                 {"v", at(lamp.v)},
                                 {"radiance", emission}}));
        }
        return scene;
    }
};

// No two channels are alike, and nothing is symmetric about the view.
constexpr Rgb emission{3, 2, 1}, sigma_s{0.35, 0.45, 0.55}, sigma_a{0.15, 0.1, 0.05};
constexpr Rect one_pixel{0, 0, 1, 1};

class Analytic final : public KnownAnswers {
    std::vector<Case> cases() const override {
        const Lens wide{false, 0.35, 3}, parallel{true, 0.3};
        const Fog layer{sigma_s, sigma_a, 0.3, 0.75, 2.25};
        const Fog everywhere{sigma_s, sigma_a, 0.3, -infinity, infinity};
        const Lamp point{emission, {0.4, 1.1, -1.2}};
        // The quads are large, so that a tracer that samples no light still finds them.
        const Lamp level{emission, {0.3, 0.7, -1.5}, {2, 0, 0}, {0, 0, 1.4}};
        const Lamp tilted{emission, {0.5, 0.3, -3.2}, {3.6, 0, 0.4}, {0, 3.6, 0.3}};
        std::vector<Case> all{probed("point", {wide, layer, {point}}),
                              probed("quad", {wide, layer, {tilted}})};
        add_axes(all, "point", {parallel, everywhere, {point}}, pixel_slack);
        add_axes(all, "quad", {parallel, layer, {level}}, pixel_slack);

        // A needle meets fog only within a degree of an axis through the lamp. Few light paths
        // go there, so it is loosely judged; but a mistake at a pole is most of what it sees.
        // It crosses at a slant, so that it lies in no plane of the other two axes' sheets.
        const Stage needle{{true, 0.01, 1, normalize(Vec3{1, 0, -1})},
                           {sigma_s, sigma_a, 0.3, 0.985, 1.015},
                           {{emission, {1, 1, -1}}}};
        add_axes(all, "needle", needle, 5 * pixel_slack);

        const Lens narrow{false, 0.02};
        const Vec3 ahead{0, 0, -10}, right{0.36, 0, 0}, up{0, 0.36, 0}, side{0.1, 0, 0};
        all.push_back(seen("head-on", {narrow, {}, {{emission, ahead, right, up}}}));
        all.push_back(seen("oblique", {narrow, {}, {{emission, ahead, {0.36, 0, -1}, up}}}));
        all.push_back(seen("one-sided", {narrow,
                                         {},
                                         {{emission, ahead - side, right * 0.5, up},
                                          {emission, ahead + side, up, right * 0.5}}}));
        const Lamp behind{emission, ahead, right, up};
        all.push_back(seen("slab", {{true, 0.2}, {{}, sigma_s, 0, 1, 2.5}, {behind}}));
        all.push_back(seen("foggy-slab", {{true, 0.2}, {sigma_s, sigma_a, 0, 1, 2}, {behind}}));
        return all;
    }

    static Answer airlight_at(const char* name, const Stage& stage, Pixel pixel, double slack) {
        const auto [value, error] = airlight(stage.lens, stage.fog, stage.lamps.front(), pixel);
        return {name, {pixel.x, pixel.y, 1, 1}, value, slack, error};
    }

    // The frame of a 3 x 3 film, and the five pixels of its diagonals.
    static Case probed(const std::string& name, const Stage& stage) {
        Case probed{name, stage.scene(), "L V E", {{"frame", {0, 0, 3, 3}}}};
        const std::array probes{"top-left", "top-right", "centre", "bottom-left", "bottom-right"};
        for (int i = 0; i < 9; ++i) {
            const Answer pixel = airlight_at(probes[i / 2], stage, {i % 3, i / 3}, pixel_slack);
            Answer& frame = probed.answers.front();
            frame.truth += pixel.truth / 9;
            frame.error = max(frame.error, pixel.error);
            if (i % 2 == 0) probed.answers.push_back(pixel);
        }
        return probed;
    }

    static void add_axes(std::vector<Case>& all, const char* name, const Stage& stage,
                         double slack) {
        const Answer answer = airlight_at("pixel", stage, {}, slack);
        for (const char axis : {'x', 'y', 'z'}) {
            all.push_back({fmt::format("{}-{}", name, axis), stage.scene(axis), "L V E", {answer}});
        }
    }

    static Case seen(const std::string& name, const Stage& stage) {
        Rgb truth;
        for (const Lamp& lamp : stage.lamps) truth += seen_directly(stage.lens, lamp);
        return {
            name, stage.scene(), "A E", {{"frame", one_pixel, truth * transmittance(stage.fog)}}};
    }
};

}  // namespace
}  // namespace coarea::analytic

COAREA_PLUGIN(coarea::analytic::Analytic, "analytic",
              "Holds an integrator to closed forms and converged quadrature.")
