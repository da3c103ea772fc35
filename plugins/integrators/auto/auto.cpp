// The default: splits the paths into parts, and gives each to the shipped integrator that suits it.
#include <coarea/kit/pilot.hpp>
#include <coarea/scene/coverage.hpp>

namespace coarea {
namespace {

// Events that keep a beam of light together: specular ones, and those of polished surfaces.
std::string sharp_events(const Scene& scene) {
    constexpr double polished = 0.25;
    std::string events = "(S";
    for (const Surface& surface : scene.surfaces()) {
        const double roughness = surface.material.roughness;
        if (roughness > 0 && roughness < polished && surface.face == 0)
            events += "|D<" + surface.name + ">";
    }
    return events + ")";
}

// Whether a light is so small that a path from the eye would hardly ever run into it, even from
// the middle of the nearest mirror or glass.
bool is_pointlike(const Light& light, const Scene& scene) {
    constexpr double rare = 1e-4;
    return light.has_surface() &&
           std::ranges::none_of(scene.surfaces(), [&](const Surface& surface) {
               const Vec3 offset = bounding_sphere(surface.shape).center - light.position;
               return surface.material.is_specular() &&
                      light.area() > rare * pi * dot(offset, offset);
           });
}

// Empty if there is no such light.
std::string pointlike_events(const Scene& scene) {
    std::vector<std::string> events;
    for (const Light& light : scene.lights()) {
        if (is_pointlike(light, scene)) events.push_back("A<" + light.name + ">");
    }
    return events.empty() ? "" : "(" + join(events, "|") + ")";
}

class Planner {
public:
    Planner(Registry& registry, const Scene& scene, PathSet paths)
        : registry_(registry), scene_(scene), left_(std::move(paths)) {}

    std::vector<Member> plan() && {
        const std::string sharp = sharp_events(scene_);
        const PathSet all = left_, ends_sharp = scene_.paths("L .* " + sharp + " E");
        // A path from the eye finds a caustic only by chance, unless the light is all around.
        PathSet caustics = scene_.paths("L " + sharp + " .* E") - ends_sharp;
        for (const Light& light : scene_.lights()) {
            if (light.environment) caustics = caustics - scene_.paths("A<" + light.name + "> .* E");
        }

        give(all - ends_sharp, {"nee"});
        give(all, {"hourglass"});
        give(scene_.paths("A E"), {"walk"});
        if (const std::string tiny = pointlike_events(scene_); !tiny.empty()) {
            give(scene_.paths(tiny + " (S+ (V|D))+ S+ E"), {last_resorts.back()});
            give(scene_.paths(tiny + " S+ (V|D) .* S E"), {"bdpt"});
        }
        give(ends_sharp, {"walk"});
        give(all - ends_sharp - caustics, {"light", "walk"});
        // One light tracer can follow its paths into both parts.
        const auto shares = std::ranges::find(members_, "light",
                                              [](const Member& m) { return m.integrator->name(); });
        if (shares != members_.end()) {
            shares->paths =
                shares->paths | (left_ & caustics & reach_of(*shares->integrator, scene_));
            left_ = left_ - shares->paths;
        }
        give(caustics, {"light"});
        for (const char* name : last_resorts) give(all, {name});
        return std::move(members_);
    }

    // In this order, they cover every path of every scene.
    static constexpr std::array last_resorts{"walk", "light", "bdpt", "beam:kernel=point"};

private:
    // The first of the rivals sets the paths: those of `part` that are left, and that it reaches.
    // The most efficient of the rivals that reach them all gets them.
    void give(const PathSet& part, std::initializer_list<const char*> names) {
        PathSet paths = left_ & part;
        std::vector<Member> rivals;
        for (const char* name : names) {
            if (paths.empty() || !registry_.has(plugin_settings(name).at("type").text())) continue;
            auto integrator = registry_.make<Integrator>(name);
            const PathSet reach = reach_of(*integrator, scene_);
            if (rivals.empty()) paths = paths & reach;
            if (!paths.empty() && (paths - reach).empty())
                rivals.push_back({std::move(integrator), paths});
        }
        if (rivals.empty()) return;
        members_.push_back(std::move(rivals[most_efficient(rivals, scene_)]));
        left_ = left_ - paths;
    }

    Registry& registry_;
    const Scene& scene_;
    PathSet left_;
    std::vector<Member> members_;
};

class Auto final : public Delegator {
public:
    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        PathSet left = declared;
        for (const char* name : Planner::last_resorts) {
            if (left.empty() || !registry().has(plugin_settings(name).at("type").text())) continue;
            left = left - reach_of(*registry().make<Integrator>(name), scene);
        }
        return declared - left;
    }
    std::unique_ptr<Job> start(const Task& task) const override {
        std::vector<Member> members = Planner(registry(), task.scene, task.paths).plan();
        for (Member& member : members) {
            if (member.integrator->covers().bias != Bias::unbiased) member.image = &kernel_;
        }
        return sum_members(std::move(members), task);
    }

private:
    Layer kernel_{this, "kernel", "The light that only a kernel could render, if there is any."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Auto, "auto", "The best shipped integrator for each part of the transport.")
