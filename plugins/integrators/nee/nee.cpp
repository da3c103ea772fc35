// Direct light: connects points on each camera ray, and its first surface, to a point on a light.
// Distances in the fog mix equiangular and free-flight sampling.
#include <coarea/kit/reach.hpp>

#include "connections.hpp"
#include "schedule.hpp"

namespace coarea {
namespace {

// What is rendered of one light.
struct Plan {
    const Light* light;
    bool fog;
    std::vector<bool> surfaces;
    bool meshes = false;  // whether any of those is one
};

std::vector<Plan> plan_lights(const Task& task) {
    const auto& surfaces = task.scene.surfaces();
    std::vector<Plan> plans;
    for (const Light& light : task.scene.lights()) {
        Plan plan{&light, task.paths.contains({light.event, Alphabet::volume, Alphabet::eye})};
        const int holder = light.position.surface;
        for (int index = 0; index < std::ssize(surfaces); ++index) {
            const Surface& surface = surfaces[index];
            plan.surfaces.push_back(
                surface.material.spreads_light() &&
                task.paths.contains({light.event, surface.reflection, Alphabet::eye}) &&
                (holder == no_surface || !coplanar(surface.shape, surfaces[holder].shape)));
            plan.meshes |= plan.surfaces.back() && surface.mesh();
        }
        if (!plan.fog && std::ranges::count(plan.surfaces, true) == 0) continue;
        plans.push_back(std::move(plan));
    }
    return plans;
}

class Nee final : public Integrator {
public:
    Coverage covers() const override {
        return unbiased("L (V|D) E", staged_scenes).or_any_subset();
    }
    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        // Surfaces may share an event, and then one that lanes cannot shade rules out the others.
        std::set<Symbol> unshaded;
        const bool in_odd_glass =
            scene.camera().position.in_glass() && (scene.features().contains("overlapping glass") ||
                                                   scene.features().contains("media in shapes"));
        for (const Surface& surface : scene.surfaces()) {
            const Material& material = surface.material;
            if (!material.spreads_light()) continue;
            if (in_odd_glass || material.texture || material.type != Material::Type::diffuse) {
                unshaded.insert(surface.reflection);
            }
        }
        return staged_paths(scene, without(declared, unshaded),
                            [](const Light& light) { return !light.is_distant() && !light.mesh; });
    }
    std::unique_ptr<Job> start(const Task& task) const override;

    Counter rays{this, "rays", 1, "Camera rays."};
    Counter connections{this, "connections", 1.2, "Connections to a light."};
    Counter shadow_tests{this, "shadow_tests", 0.2, "Tests of a connection against a shape."};
    Counter mesh_rays{this, "mesh_rays", 30, "Rays traced among the meshes."};
    Counter tracked{this, "tracked", 450, "Connections that are tracked through a grid."};
};

struct NeeJob final : Job {
    NeeJob(const Nee& integrator, const Task& task)
        : owner(integrator), stage(task.scene), window(task.window), plans(plan_lights(task)) {
        for (const Plan& plan : plans) lights.push_back(plan.light);
    }
    std::unique_ptr<Batch> prepare(const Passes& passes) const override;

    const Nee& owner;
    Stage stage;
    Rect window;
    std::vector<Plan> plans;
    std::vector<const Light*> lights;  // of those
};

// A diffuse sphere or quad in view.
struct Receiver {
    int surface;
    Corridor corridor;
    // Where quads overlap in one plane, rounding decides which is met, but the earliest is there.
    std::vector<Obstacles::Flat> in_its_plane;  // in the scene's order, with itself

    // `first` is the surface that each lane met.
    Mask is_seen(const CameraRay& ray, Lanes first) const {
        if (in_its_plane.size() < 2) return first == surface;
        Mask in_plane = no_lanes();
        Lanes earliest = no_surface;
        for (const Obstacles::Flat& flat : in_its_plane) {
            const Mask met = first == flat.surface;
            const Lanes distance = flat.shape.distance(ray.origin, ray.direction, Lanes(infinity));
            earliest = select(earliest == no_surface && (met || distance < infinity), flat.surface,
                              earliest);
            in_plane = in_plane || met;
        }
        return in_plane && earliest == surface;
    }
};

class NeeBatch final : public TileBatch {
public:
    NeeBatch(const NeeJob& job, const Passes& passes)
        : TileBatch(job.window), job_(job), passes_(passes) {}

private:
    void render_tile(const Rect& pixels, Sink& sink) const override {
        const TileView view(job_.stage, pixels);
        std::vector<PixelBlock> blocks = PixelBlock::covering(pixels);
        const std::vector<int> periods = periods_in(pixels, job_.stage.scene.camera(), job_.lights);
        for (std::size_t i = 0; i < job_.plans.size(); ++i)
            render_light(i, periods[i], pixels, view, blocks, sink);
        for (const PixelBlock& block : blocks) block.flush(sink);
    }

    std::vector<Receiver> receivers(const Plan& plan, const TileView& view,
                                    const Hull& hull) const {
        const Stage& stage = job_.stage;
        const auto& surfaces = stage.scene.surfaces();
        std::vector<Receiver> found;
        const auto add = [&](int index) {
            if (!plan.surfaces[index]) return;
            Receiver receiver{index,
                              {stage, hull, {index, plan.light->position.surface, true, true}}};
            for (const auto& flat : view.visible().flats) {
                if (flat.surface == index ||
                    coplanar(surfaces[index].shape, surfaces[flat.surface].shape))
                    receiver.in_its_plane.push_back(flat);
            }
            found.push_back(std::move(receiver));
        };
        for (const auto& ball : view.visible().balls) add(ball.surface);
        for (const auto& flat : view.visible().flats) add(flat.surface);
        return found;
    }

    [[gnu::flatten]] void render_light(std::size_t index, int period, const Rect& pixels,
                                       const TileView& view, std::vector<PixelBlock>& blocks,
                                       Sink& sink) const {
        const std::uint64_t stream = passes_.stream;
        const Rounds rounds(passes_, period, derive(stream, index));
        if (std::ranges::none_of(blocks, [&](const PixelBlock& b) { return rounds.reach(b); }))
            return;

        const Stage& stage = job_.stage;
        const Plan& plan = job_.plans[index];
        const Light& light = *plan.light;
        const Hull hull(stage.scene.camera(), pixels, light.bounds());
        Corridor to_fog(
            stage, hull,
            {.from = light.position.surface, .outside_fog = stage.sticks_out(light.shape())});
        // About where a shadow for each shape costs as much as an Embree ray for each connection.
        constexpr std::size_t most_shadows = 1000;
        Shadows shadows(to_fog.take_flats(most_shadows));
        const std::vector<Receiver> lit = receivers(plan, view, hull);
        const bool fog = plan.fog && TileView::sees_fog(stage, pixels);
        std::optional<Corridor> from_meshes;
        if (plan.meshes && view.sees_meshes())
            from_meshes.emplace(stage, hull, Corridor::Ends{.to = light.position.surface});
        if (!fog && lit.empty() && !from_meshes) return;

        Connector connector(stage, light, static_cast<float>(period), derive(stream, ~index), sink);
        std::uint64_t rays = 0, connections = 0, tests = 0;
        for (PixelBlock& block : blocks) {
            if (!rounds.reach(block)) continue;
            std::array<LaneShift, dimensions> shifts;
            for (int d = 0; d < dimensions; ++d) {
                shifts[d] = {block.x, block.y, derive(~stream, index * dimensions + d)};
            }
            rounds.for_each(block, [&](std::int64_t pass, const Rounds::Sample& sample) {
                ++rays;
                const auto u = [&](Dimension d) { return shifts[d](sample[d]); };
                const Connection c{block, pass,
                                   view.ray(block.x + u(pixel_x), block.y + u(pixel_y)),
                                   connector.point(u(light_u), u(light_v))};
                const FirstShapes first(view, c.ray);
                Lanes depth = first.depth;
                if (view.sees_meshes()) [[unlikely]] {
                    const MeshPoints points =
                        first_meshes(stage, view, c.ray, first, plan.surfaces, connector.mesh_rays);
                    depth = points.depth;
                    if (from_meshes && any(points.color.sum() > 0)) {
                        connector.on_meshes(Connection(c), points, view.fog(c.ray, depth).length(),
                                            *from_meshes);
                        connections += 1;
                        tests += from_meshes->size();
                    }
                }
                const Span<Lanes> span = view.fog(c.ray, depth);
                if (fog) tests += 2 * shadows.shapes();
                if (fog && connector.in_fog(c, span, shadows, to_fog, u(along_ray))) {
                    connections += Connector::equiangular_samples + 1;
                    tests += (Connector::equiangular_samples + 1) * to_fog.size();
                }
                for (const Receiver& receiver : lit) {
                    const Mask active =
                        receiver.is_seen(c.ray, first.surface) && depth == first.depth;
                    if (!any(active)) continue;
                    connector.on_surface(c, active, depth, span.length(),
                                         stage.scene.surfaces()[receiver.surface],
                                         receiver.corridor);
                    connections += 1;
                    tests += receiver.corridor.size();
                }
            });
        }
        sink.count(job_.owner.rays, rays * lane_count);
        sink.count(job_.owner.connections, connections * lane_count);
        sink.count(job_.owner.mesh_rays, connector.mesh_rays);
        sink.count(job_.owner.tracked, connector.tracked);
        sink.count(job_.owner.shadow_tests, tests * lane_count);
    }

    const NeeJob& job_;
    Passes passes_;
};

std::unique_ptr<Job> Nee::start(const Task& task) const {
    return std::make_unique<NeeJob>(*this, task);
}

std::unique_ptr<Batch> NeeJob::prepare(const Passes& passes) const {
    return std::make_unique<NeeBatch>(*this, passes);
}

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Nee, "nee", "Direct light in fog and on surfaces, by connecting to lights.")
