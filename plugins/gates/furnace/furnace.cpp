// In a closed box whose walls all emit alike, and where nothing absorbs, radiance over index^2 is
// the same everywhere. This holds an integrator to that, and the scene library to laws.hpp.
//
//     - {gate: furnace, integrator: brute}
#include <coarea/scene/scene.hpp>

#include "known_answers.hpp"
#include "laws.hpp"
#include "materials.hpp"

namespace coarea::furnace {
namespace {

constexpr Rgb emission{0.5, 1, 2};
constexpr double ior = 1.5;
constexpr int side = 2;  // of the film

// Snug, so that paths from the walls find what the camera sees.
constexpr const char* box = R"(
camera: {position: [0.2, 0.3, 2.6], look_at: [0, 0, 0], fov: 60}
materials:
  white: {type: diffuse, albedo: 1}
  mirror: {type: mirror, reflectance: 1}
  glass: {type: dielectric}
lights:
  - {type: quad, corner: [-1.5, -1.5, -1.5], u: [3, 0, 0], v: [0, 3, 0]}
  - {type: quad, corner: [-1.5, -1.5, -1.5], u: [0, 3, 0], v: [0, 0, 4.5]}
  - {type: quad, corner: [-1.5, -1.5, -1.5], u: [0, 0, 4.5], v: [3, 0, 0]}
  - {type: quad, corner: [1.5, 1.5, 3], u: [0, -3, 0], v: [-3, 0, 0]}
  - {type: quad, corner: [1.5, 1.5, 3], u: [0, 0, -4.5], v: [0, -3, 0]}
  - {type: quad, corner: [1.5, 1.5, 3], u: [-3, 0, 0], v: [0, 0, -4.5]}
)";

// Clear of the walls, where a connection to a light would have no bound.
constexpr const char* fog =
    "{sigma_s: [0.9, 1.1, 1.3], g: 0.4, bounds: {min: [-1.2, -1.2, -1.2], max: [1.2, 1.2, 1.2]}}";

Case furnace(const std::string& name, bool foggy, const std::vector<Node>& shapes,
             double index_at_camera = 1) {
    Node scene = parse_yaml(box, "the furnace");
    scene.set_path("camera.resolution", Node::list({side, side}));
    scene.set_path("materials.glass.ior", ior);
    for (int wall = 0; wall < 6; ++wall) {
        scene.set_path(fmt::format("lights.{}.radiance", wall), to_node(emission));
    }
    if (foggy) scene.set("medium", parse_yaml(fog, "the furnace"));
    scene.set("shapes", Node::list(shapes));
    return {
        name, scene, "A .* E", {{"frame", {0, 0, side, side}, emission * square(index_at_camera)}}};
}

Node ball(const char* material, const Vec3& center, double radius) {
    return Node::map({{"type", "sphere"},
                      {"center", to_node(center)},
                      {"radius", radius},
                      {"material", material}});
}

Node floor_of(const char* material) {
    return Node::map({{"type", "quad"},
                      {"corner", to_node(Vec3{-1.2, -1.1, -1.2})},
                      {"u", to_node(Vec3{2.4, 0, 0})},
                      {"v", to_node(Vec3{0, 0, 2.4})},
                      {"material", material}});
}

// The findings on the scene library. The samples are fixed, so they are the same in every run.
class Laws {
public:
    explicit Laws(Outcome& outcome) : outcome_(outcome) {}

    void check(const std::string& name, const Material& material) {
        const Sides surface = [&](const Vec3& back) {
            return material.bsdf({0, 0, 1}, back, back.z > 0 ? material.ior : 1 / material.ior);
        };
        if (surface({0, 0, 1}).smooth) return;
        const bool rough = material.roughness > 0;
        require(name, "asymmetry", asymmetry_of(surface), {0, rounding});
        require(name, "albedo", greatest_albedo_of(surface),
                {0, 1 + (rough ? facet_quadrature : rounding)});
        for (const auto& [side, in] : {std::pair{"front", Vec3{0.6, 0, 0.8}},
                                       {"back", Vec3{0, 0.8, -0.6}},
                                       {"steep_back", Vec3{0.28, 0, -0.96}}}) {
            require(name, fmt::format("{}_fit", side), fit_of(surface(in)), plausible);
            require(name, fmt::format("{}_misstatement", side), misstatement_of(surface(in)),
                    {0, rounding});
        }
    }

    void check_samplers() {
        for (const auto& [name, g] :
             {std::pair{"backward", -0.6}, {"even", 0}, {"forward", 0.85}}) {
            const Medium medium{.g = g};
            const Vec3 travel = normalize(Vec3{1, 2, 3});
            const double fit =
                direction_fit([&](double u, double v) { return medium.sample_phase(travel, u, v); },
                              [&](const Vec3& out) { return medium.phase(dot(travel, out)); });
            require("phase", fmt::format("{}_fit", name), fit, plausible);
        }
        for (const auto& [name, length] : {std::pair{"thin_fit", 1e-3}, {"thick_fit", 6}}) {
            const FreeFlight<double> flight(1.5, length);
            const double fit = distance_fit([&](double u) { return flight.sample(u); },
                                            [&](double t) { return flight.density(t); }, length);
            require("free_flight", name, fit, plausible);
        }
    }

    void report() {
        outcome_.figures.set("laws", figures_);
        outcome_.details.push_back(
            fmt::format("materials and samplers: {} of {} laws hold", held_, checked_));
    }

private:
    static constexpr double rounding = 1e-9, facet_quadrature = 1e-4;
    static constexpr Range plausible{1e-6, 1};

    void require(const std::string& subject, const std::string& law, double value, Range range) {
        figures_.set_path(subject + "." + law, value);
        ++checked_;
        if (value >= range.min && value <= range.max) {
            ++held_;
            return;
        }
        const std::string line = fmt::format("{}: its {} is {:.6g}, outside {} to {}", subject, law,
                                             value, range.min, range.max);
        if (outcome_.verdict != Verdict::fail) outcome_.summary = line;
        outcome_.verdict = Verdict::fail;
        outcome_.details.push_back("FAIL " + line);
    }

    Outcome& outcome_;
    Node figures_ = Node::map();
    int checked_ = 0, held_ = 0;
};

class Furnace final : public KnownAnswers {
public:
    Outcome judge(Bench& bench) const override {
        Outcome outcome = KnownAnswers::judge(bench);
        Laws laws(outcome);
        laws.check("white", {Material::Type::diffuse, Rgb::grey(1)});
        if (!bench.scene().is_null()) {
            const Scene scene(bench.scene(), registry());
            const std::vector<Node>& shapes = scene.resolved().at("shapes").items();
            std::set<std::string> seen;
            auto shape = shapes.begin();
            for (const Surface& surface : scene.surfaces()) {
                if (surface.light >= 0 || surface.face > 0) continue;
                while (!shape->find("material")) ++shape;  // it only holds a medium
                const std::string& name = shape++->at("material").text();
                if (!seen.insert(name).second) continue;
                laws.check("materials." + name, surface.material);
            }
        }
        laws.check_samplers();
        laws.report();
        return outcome;
    }

private:
    std::vector<Case> cases() const override {
        // Within radius / ior of the centre, so that no ray from the camera is trapped.
        const Node about_camera = ball("glass", {0.1, 0.2, 2.45}, 0.4);
        std::vector<Case> all{furnace("empty", false, {}),
                              furnace("fog", true, {}),
                              furnace("diffuse", false, {ball("white", {}, 1), floor_of("white")}),
                              furnace("mirror", false, {ball("mirror", {}, 1), floor_of("mirror")}),
                              furnace("glass", false, {ball("glass", {}, 1.25)}),
                              furnace("in-glass", true, {about_camera}, ior),
                              furnace("everything", true,
                                      {ball("glass", {-0.5, 0, 0.5}, 0.6),
                                       ball("mirror", {0.6, 0, -0.3}, 0.6), floor_of("white")})};
        for (Case& each : all) {
            for (int i = 0; i < side * side; ++i) {
                const Rect pixel{i % side, i / side, 1, 1};
                each.answers.push_back({fmt::format("pixel-{}-{}", pixel.x, pixel.y), pixel,
                                        each.answers.front().truth, pixel_slack});
            }
        }
        return all;
    }
};

}  // namespace
}  // namespace coarea::furnace

COAREA_PLUGIN(coarea::furnace::Furnace, "furnace",
              "Holds an integrator, the materials and the samplers to conservation of energy.")
