// All that a tracer in lanes needs of a scene and its paths, and the step that every tracer takes.
#pragma once

#include <coarea/kit/wide/distribution.hpp>
#include <coarea/kit/wide/materials.hpp>
#include <coarea/kit/wide/media.hpp>

namespace coarea {

// The work of one unit, for the counters.
struct WideWork {
    std::uint64_t paths = 0, segments = 0, connections = 0, scalar_rays = 0, tracked_rays = 0;
    std::uint64_t spared_tests = 0;  // of connections against shapes that were not on a shortlist
};

// A path's next event: in the fog, on a surface, or none.
struct WideVertex {
    Mask in_fog, on_surface;
    Mask lands;   // it got through the fog, to any surface or out of the scene
    WideHit hit;  // at the point in the fog, for those lanes
    Lanes g;
};

struct WideScene {
    WideScene(const Scene& source, const PathSet& paths)
        : scene(source),
          surfaces(source),
          automaton(paths),
          materials(surfaces, automaton),
          media(surfaces),
          optics(source.camera().in_floats()),
          eye(surfaces.spread(source.camera().position)),
          volume(automaton.column(Alphabet::volume)) {}
    WideScene(const WideScene&) = delete;
    WideScene& operator=(const WideScene&) = delete;

    // Flies along `ray`, whose first surface is `hit`.
    WideVertex fly(const FogRay& ray, const WideHit& hit, Mask active, Mask may_scatter,
                   Lanes channel, Lanes u, Throughput<Lanes>& throughput, const LaneSeeds& seeds,
                   WideWork& work) const {
        if (!media.in_lanes()) work.tracked_rays += count(active && ray.span.length() > 0);
        const WideFlight flight =
            media.fly(ray, active, may_scatter, channel, u, throughput, seeds);
        WideVertex vertex = land(hit, active && !flight.scatters);
        vertex.in_fog = flight.scatters;
        vertex.g = flight.g;
        vertex.hit.stop(flight.scatters, ray.origin + ray.direction * flight.distance);
        return vertex;
    }
    WideVertex land(const WideHit& hit, Mask active) const {
        return {no_lanes(), active && materials.scatters(hit.position.surface), active, hit};
    }

    // `value` times the transmittance between two points, and zero where the way is blocked.
    RgbLanes transmit(const RgbLanes& value, const WidePoint& from, const WidePoint& to,
                      const Vec3Lanes& direction, Lanes distance, Mask& active,
                      const LaneSeeds& seeds, int label, WideWork& work,
                      const WideSurfaces::Shortlist* only = nullptr) const {
        work.connections += count(active);
        active = surfaces.visible(from, to, direction, distance, active, work.scalar_rays, only);
        if (media.empty() || !any(active)) return where(active, value);
        const FogRay ray = media.along(from, direction, distance);
        if (!media.in_lanes()) work.tracked_rays += count(active && ray.span.length() > 0);
        return where(active, value * media.attenuation(ray, distance, active, seeds, label));
    }

    const Scene& scene;
    WideSurfaces surfaces;
    WideAutomaton automaton;
    WideMaterials materials;
    WideMedia media;
    OpticsOf<float> optics;
    WidePoint eye;
    float volume;  // the automaton's column for V
};

// The counters of a tracer in lanes.
class WideCounters {
public:
    explicit WideCounters(Plugin* owner)
        : paths_(owner, "paths", 1.5, "Paths started."),
          segments_(owner, "segments", 3, "Straight pieces of paths."),
          connections_(owner, "connections", 3, "Shadow rays."),
          shape_tests_(owner, "shape_tests", 0.12, "Tests of a ray against a shape, in the lanes."),
          scalar_rays_(owner, "scalar_rays", 80, "Rays sent to a hierarchy, one by one."),
          tracked_rays_(owner, "tracked_rays", 120, "Rays tracked through media, one by one.") {}

    void record(const WideWork& work, const WideScene& scene, Sink& sink) const {
        sink.count(paths_, work.paths);
        sink.count(segments_, work.segments);
        sink.count(connections_, work.connections);
        sink.count(shape_tests_,
                   (work.segments + work.connections) * scene.surfaces.shapes_in_lanes() -
                       work.spared_tests);
        sink.count(scalar_rays_, work.scalar_rays);
        sink.count(tracked_rays_, work.tracked_rays);
    }

private:
    Counter paths_, segments_, connections_, shape_tests_, scalar_rays_, tracked_rays_;
};

// One line of --trace.
inline std::string describe(const WideScene& wide, const WideVertex& vertex, int i, Lanes density,
                            const RgbLanes& weight) {
    const Point at = wide.surfaces.point(vertex.hit.position, i);
    const Rgbf w = lane(weight, i);
    return fmt::format("{}({:.6g},{:.6g},{:.6g}) density={:.6g} throughput={:.6g},{:.6g},{:.6g}",
                       at.surface == no_surface ? "V" : wide.scene.surfaces()[at.surface].name,
                       at.x, at.y, at.z, lane(density, i), w.r, w.g, w.b);
}

}  // namespace coarea
