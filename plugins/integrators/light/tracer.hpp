// Follows waves of paths from the lights, and connects those that are wanted to the camera.
#pragma once

#include <coarea/kit/wide/wave.hpp>

#include "brightness.hpp"
#include "emitters.hpp"
#include "path_numbers.hpp"
#include "segment.hpp"
#include "shape_map.hpp"
#include "splats.hpp"

namespace coarea::light {

struct Setting {
    Setting(const Scene& scene, const PathSet& paths)
        : wide(scene, paths),
          emitters(wide, paths),
          shapes(wide.surfaces),
          ends(wide.automaton.tabulate(
              [&](int state) { return paths.completes(state, {Alphabet::eye}); })),
          continues(wide.automaton.tabulate([&](int state) { return paths.continues(state); })),
          eye_is_in_fog(eye_in_fog(scene)),
          by_angles(fog_is_near(scene)),
          has_glass(std::ranges::any_of(scene.surfaces(),
                                        [](const Surface& s) { return s.material.is_glass(); })),
          has_flights(!(paths & scene.paths("L .* V . .* E")).empty()),
          has_bounces(!(paths & scene.paths("L .* (V|D) . .* E")).empty()) {
        if (wide.media.in_lanes()) return;
        const auto [sigma_s, sigma_a] = scene.coefficients(scene.camera().position);
        near_eye =
            eye_is_in_fog
                ? static_cast<float>(min(1 / (sigma_s + sigma_a).peak(), scene.bounds().radius / 4))
                : 0;
    }

    // Whether the fog's distance from the eye varies by much.
    static bool fog_is_near(const Scene& scene) {
        if (scene.camera().orthographic) return false;
        const auto& box = scene.medium().bounds;
        return !box || box->distance_to(scene.camera().position) < 0.5 * box->diagonal();
    }

    WideScene wide;
    Emitters emitters;
    ShapeMap shapes;
    Table ends, continues;  // by state: whether the eye can be next, and whether more can
    bool eye_is_in_fog, by_angles;
    bool has_glass, has_flights, has_bounces;  // the sequence spends no coordinate on the others
    // Fog is seen from points that are placed on the segments within about this distance of the
    // eye, and beyond it from the paths' own collisions.
    float near_eye = HUGE_VALF;
    Brightness brightness;
    // More points help only while they land in different pixels.
    float points_per_pixel =
        static_cast<float>(std::clamp(sqrt(wide.scene.pixels_stood_for()) / 36, 1.0, 12.0));
};

class Tracer {
public:
    // `weight` multiplies all that a path adds.
    Tracer(const Setting& setting, const PathNumbers& numbers, float weight, Splats& splats,
           Sink& sink)
        : setting_(setting),
          wide_(setting.wide),
          numbers_(numbers),
          weight_(weight),
          splats_(splats),
          sink_(sink) {}

    // The paths in slots `first` to `end` of one wave.
    [[gnu::noinline, gnu::flatten]] void trace(std::uint64_t wave, int first, int end) {
        wave_number_ = wave;
        std::int64_t dimension = 0;
        const auto next = [&] { return numbers_.stratified(wave, dimension++); };
        const auto plain = [&](std::int64_t label) { return numbers_.plain(wave, ~label); };
        polar_ = next();
        turn_ = next();
        if (wide_.scene.disperses()) wavelength_ = next();
        const bool has_area = std::ranges::any_of(wide_.scene.lights(), &Light::can_be_hit);
        const Coordinate s = has_area ? next() : plain(3), t = has_area ? next() : plain(3);
        channel_ = plain(0);
        lens_u_ = plain(1);
        lens_turn_ = plain(2);
        seed_ = plain(4).seed;
        depth_ = -1;
        if (sink_.tracing()) stories_.assign(PathNumbers::slots, "");
        work.paths += end - first;
        for (int slot = first; slot < end; slot += lane_count)
            start(min(lane_numbers() + slot, end - 1), first_lanes(end - slot), s, t);

        for (depth_ = 0; wave_.size() > 0; ++depth_) {
            branch_ = setting_.has_glass ? next() : Coordinate{};
            if (!wide_.media.empty()) along_ = next();
            if (setting_.has_flights) flight_ = next();
            if (setting_.has_bounces) {
                polar_ = next();
                turn_ = next();
            }
            roulette_ = plain(5 + depth_);
            seed_ = roulette_.seed;
            work.segments += wave_.size();
            wave_.advance([this](Path& path, Mask alive) { return step(path, alive); });
        }
    }

    WideWork work;

private:
    using Coordinate = PathNumbers::Coordinate;

    struct Path {
        WidePoint origin;
        Vec3Lanes direction;
        Throughput<Lanes> throughput;
        Lanes power;  // what the throughput was divided by at the start, to make its peak 1
        Lanes state, nanometres, slot;
    };
    static_assert(Wave<Path>::capacity == PathNumbers::slots);

    static Lanes draw(const Coordinate& coordinate, const Path& path) {
        return coordinate(Bits::of_whole(path.slot));
    }
    LaneSeeds seeds(const Path& path) const { return {seed_, 0, path.slot}; }
    Vec3Lanes lens(const Path& path) const {
        if (wide_.optics.aperture_radius == 0) return {};
        return wide_.optics.lens_point(draw(lens_u_, path), draw(lens_turn_, path));
    }
    // The share of the fog at this offset from the eye that is left to points on segments.
    Lanes placed_share(const Vec3Lanes& from_eye) const {
        if (setting_.near_eye == 0) return 0;
        return 1 / (1 + square(dot(from_eye, from_eye) * (1 / square(setting_.near_eye))));
    }

    void start(Lanes slot, Mask active, const Coordinate& s, const Coordinate& t) {
        Path path{.slot = slot};
        Lanes u = draw(polar_, path);
        const Source source = setting_.emitters.pick(u, draw(s, path), draw(t, path), seeds(path));
        path.state = source.state;
        connect(source.position, lens(path), seeds(path),
                active && setting_.ends[source.state] > 0 && setting_.emitters.has_surface(source),
                [&](const Vec3Lanes& to_eye, WidePoint& /*from*/) {
                    return source.intensity * (max(dot(source.axis, to_eye), 0) * weight_);
                });
        active = active && setting_.emitters.emits_rays(source);
        if (!any(active)) return;
        const Launch launch = setting_.emitters.launch(source, u, draw(turn_, path));
        const Lanes peak = launch.power.peak();
        path.origin = launch.origin;
        path.direction = launch.direction;
        path.throughput.weight = launch.power * (1 / peak);
        path.power = peak * weight_;
        wave_.add(path, active && !(peak == 0));
    }

    // `scattered(direction, from)` is the intensity that leaves toward the eye. It may move `from`
    // off its surface.
    template <class Scattered>
    void connect(WidePoint from, const Vec3Lanes& offset, const LaneSeeds& seeds, Mask active,
                 const Scattered& scattered) {
        if (!any(active)) return;
        const auto seen = wide_.optics.project(from - wide_.eye, offset);
        active = active && seen.in_frame;
        if (!any(active)) return;
        WidePoint eye = wide_.eye;
        static_cast<Vec3Lanes&>(eye) =
            wide_.optics.orthographic ? from + seen.direction * seen.distance : eye + offset;
        RgbLanes value = scattered(seen.direction, from) * seen.importance;
        active = active && !(value.sum() == 0);
        if (!any(active)) return;
        ShapeMap::Shortlist shortlist;
        if (setting_.shapes.exists()) {
            shortlist = setting_.shapes.at(seen.x, seen.y, active);
            std::size_t spared = wide_.surfaces.shapes_in_lanes();
            for (const std::uint64_t word : shortlist) spared -= std::popcount(word);
            work.spared_tests += spared * count(active);
        }
        value = wide_.transmit(value, from, eye, seen.direction, seen.distance, active, seeds, 1,
                               work, setting_.shapes.exists() ? &shortlist : nullptr);
        splats_.add(seen.x, seen.y, value, active);
        if (sink_.tracing()) tell(seeds.minor, from, seen.x, seen.y, value, active);
    }

    // A segment, as far as it can be seen, with what its points need of their path.
    struct Beam {
        FogRay ray;
        SeenSegment segment;
        RgbLanes power;
        Vec3Lanes lens;
        Lanes slot, collides;
    };

    // How many points each segment deserves: enough that all add alike to their pixels' noise.
    Lanes points_for(const Beam& beam) const {
        const Brightness& brightness = setting_.brightness;
        if (!brightness.known() || !wide_.media.in_lanes()) return select(beam.collides > 0, 1, 4);
        constexpr float most = 256;
        const auto [distance, density] = beam.segment.sample(0.5);
        const WidePoint at{beam.ray.origin + beam.ray.direction * distance, 0,
                           beam.ray.origin.glass};
        const auto seen = wide_.optics.project(at - wide_.eye, beam.lens);
        const auto [sigma_s, g] = wide_.media.at(beam.ray, distance, all_lanes());
        const Lanes in_fog = distance - beam.ray.span.near +
                             wide_.media.along(at, seen.direction, seen.distance).span.length();
        const Lanes value = (beam.power * sigma_s).mean() *
                            exp(-wide_.media.typical_extinction(beam.ray) * in_fog) *
                            henyey_greenstein(g, dot(beam.ray.direction, seen.direction)) *
                            seen.importance / density;
        const Lanes points =
            setting_.points_per_pixel * value * brightness.inverse_at(seen.x, seen.y);
        return select(points > 1, min(points, most), 1);
    }

    void connect_segments(const Path& path, const FogRay& ray, Mask active, Mask collides) {
        if (setting_.near_eye == 0) active = active && !collides;
        active = active && ray.span.length() > 0;
        if (!any(active)) return;
        const Vec3Lanes offset = lens(path);
        const Beam beams{ray,
                         {wide_, ray, offset, setting_.by_angles},
                         path.throughput.weight * path.power,
                         offset,
                         path.slot,
                         select(collides, 1, 0)};
        active = active && beams.segment.exists();
        // A segment gets one point, in its own lane, or else all the lanes for some rounds.
        const Lanes points = points_for(beams), u = draw(along_, path);
        const Mask several = active && points > std::max(1.5, sqrt(lane_count));
        connect_points(beams, active && !several, 0, u, 1);
        const Lanes rounds = max(floor(points * (1.0F / lane_count) + 0.5), 1);
        for_each_lane(several, [&](int i) {
            const Beam beam = broadcast(beams, i);
            const int total = whole(rounds, i) * lane_count;
            for (int first = 0; first < total; first += lane_count) {
                connect_points(beam, all_lanes(), lane_numbers() + first, lane(u, i),
                               1 / static_cast<float>(total));
            }
        });
    }

    // Point number `point` of each beam, in a stratum that is `share` of the whole.
    [[gnu::noinline, gnu::flatten]] void connect_points(const Beam& beam, Mask active, Lanes point,
                                                        Lanes u, float share) {
        if (!any(active)) return;
        const FogRay& ray = beam.ray;
        const LaneSeeds seeds{seed_, point + 1, beam.slot};
        const auto sample = beam.segment.sample(min((point + u) * share, 1 - 0x1p-24));
        const WidePoint at{ray.origin + ray.direction * sample.distance, 0, ray.origin.glass};
        connect(at, beam.lens, seeds, active, [&](const Vec3Lanes& to_eye, WidePoint& /*from*/) {
            const auto [sigma_s, g] = wide_.media.at(ray, sample.distance, active);
            const Lanes placed = setting_.near_eye < HUGE_VALF
                                     ? select(beam.collides > 0, placed_share(at - wide_.eye), 1)
                                     : 1;
            return beam.power * sigma_s *
                   wide_.media.attenuation(ray, sample.distance, active && sigma_s.sum() > 0, seeds,
                                           3) *
                   (henyey_greenstein(g, dot(ray.direction, to_eye)) * share * placed /
                    sample.density);
        });
    }

    Mask step(Path& path, Mask alive) {
        const WideAutomaton& automaton = wide_.automaton;
        const WideHit hit =
            wide_.surfaces.intersect(path.origin, path.direction, alive, work.scalar_rays);
        WideVertex vertex = wide_.land(hit, alive);
        const Lanes in_fog = automaton.step(path.state, wide_.volume);
        if (!wide_.media.empty()) {
            const FogRay ray = wide_.media.along(path.origin, path.direction, hit.distance);
            const Mask collides = alive && setting_.continues[in_fog] > 0;
            connect_segments(path, ray, alive && setting_.ends[in_fog] > 0, collides);
            vertex = wide_.fly(
                ray, hit, collides || vertex.on_surface, collides, 3 * draw(channel_, path),
                any(collides) ? draw(flight_, path) : Lanes(), path.throughput, seeds(path), work);
        }
        if (!any(vertex.in_fog || vertex.on_surface)) return no_lanes();

        const Lanes surface = vertex.hit.position.surface;
        const Lanes reflected = select(
            vertex.in_fog, in_fog, automaton.step(path.state, wide_.materials.reflection(surface)));
        wide_.materials.disperse(
            vertex.hit, vertex.on_surface, [&] { return draw(wavelength_, path); }, path.nanometres,
            path.throughput.weight);
        WideBsdf bsdf = wide_.materials.bsdf(vertex.hit, path.direction, path.nanometres,
                                             vertex.on_surface, true);
        const Mask seen_in_fog = setting_.near_eye < HUGE_VALF ? vertex.in_fog : no_lanes();
        connect(
            vertex.hit.position, lens(path), seeds(path),
            (seen_in_fog || (vertex.on_surface && !bsdf.smooth)) && setting_.ends[reflected] > 0,
            [&](const Vec3Lanes& to_eye, WidePoint& from) {
                RgbLanes value = bsdf.evaluate(to_eye).value;
                if (any(seen_in_fog)) {
                    const Lanes phase = henyey_greenstein(vertex.g, dot(path.direction, to_eye));
                    value =
                        select(seen_in_fog,
                               RgbLanes::grey(phase * (1 - placed_share(from - wide_.eye))), value);
                }
                from = wide_.surfaces.leave(vertex.hit, path.direction, to_eye);
                return path.throughput.weight * value * path.power;
            });

        Lanes refracted;
        if (any(bsdf.glass)) {
            refracted = automaton.step(path.state, wide_.materials.refraction(surface));
            // Early reflections are weak, but light parts of the picture that nothing else does.
            choose_branches(bsdf, setting_.continues[reflected] > 0,
                            setting_.continues[refracted] > 0, depth_ < 2 ? 0.25 : 0);
        }
        return scatter(path, vertex, bsdf, reflected, refracted);
    }

    Mask scatter(Path& path, const WideVertex& vertex, const WideBsdf& bsdf, Lanes reflected,
                 Lanes refracted) {
        const Lanes u = draw(polar_, path), turn = draw(turn_, path);
        WideBsdf::Sample sample{path.direction, RgbLanes::grey(1), 0, no_lanes()};
        if (any(vertex.on_surface))
            sample = bsdf.sample(u, turn, any(bsdf.glass) ? draw(branch_, path) : Lanes());
        if (any(vertex.in_fog)) {
            // Only at first: at every bounce, the lobe's weights would multiply up along a path.
            const EyeLobe lobe(wide_.eye - vertex.hit.position,
                               depth_ == 0 && setting_.eye_is_in_fog ? vertex.in_fog : no_lanes());
            const Vec3Lanes direction = normalize(lobe.sample(u, turn, [&](Lanes v) {
                return sample_henyey_greenstein(vertex.g, path.direction, v, turn);
            }));
            const Lanes phase = henyey_greenstein(vertex.g, dot(path.direction, direction)),
                        density = lobe.density(direction, phase);
            sample = {select(vertex.in_fog, direction, sample.direction),
                      select(vertex.in_fog, RgbLanes::grey(phase / density), sample.weight),
                      select(vertex.in_fog, density, sample.density), sample.crosses};
        }
        path.origin = wide_.surfaces.leave(vertex.hit, path.direction, sample.direction);
        path.direction = sample.direction;
        path.throughput.weight *= sample.weight;
        path.state = select(sample.crosses && bsdf.smooth, refracted, reflected);
        if (sink_.tracing()) remember(path, vertex, sample.density);
        const Mask goes_on =
            (vertex.in_fog || vertex.on_surface) && setting_.continues[path.state] > 0;
        // Specular events come before the light has spread, and are worth following when weak.
        const Lanes strength =
            path.throughput.weight.peak() * select(bsdf.smooth, depth_ < 3 ? 1e6 : 2, 2);
        return goes_on && survive(strength, depth_, draw(roulette_, path), path.throughput.weight);
    }

    [[gnu::noinline]] void remember(Path path, WideVertex vertex, Lanes density) {
        for_each_lane(vertex.in_fog || vertex.on_surface, [&](int i) {
            stories_[whole(path.slot, i)] +=
                " " + describe(wide_, vertex, i, density, path.throughput.weight);
        });
    }
    [[gnu::noinline]] void tell(Lanes slot, WidePoint from, Lanes x, Lanes y, RgbLanes value,
                                Mask active) {
        for_each_lane(active, [&](int i) {
            if (!sink_.tracing({whole(x, i), whole(y, i)})) return;
            const Point at = wide_.surfaces.point(from, i);
            const Rgbf w = lane(value, i);
            sink_.trace(
                fmt::format("path {}:{} seen at ({:.6g},{:.6g},{:.6g}) weight={:.7g},{:.7g},{:.7g}",
                            wave_number_ * PathNumbers::slots + whole(slot, i),
                            stories_[whole(slot, i)], at.x, at.y, at.z, w.r, w.g, w.b));
        });
    }

    const Setting& setting_;
    const WideScene& wide_;
    const PathNumbers& numbers_;
    float weight_;
    Splats& splats_;
    Sink& sink_;
    Wave<Path> wave_;
    std::uint64_t wave_number_ = 0, seed_ = 0;
    std::int64_t depth_ = 0;
    Coordinate channel_{}, wavelength_{}, lens_u_{}, lens_turn_{}, along_{}, flight_{}, polar_{},
        turn_{}, branch_{}, roulette_{};
    std::vector<std::string> stories_;  // each path's vertices so far, for --trace
};

}  // namespace coarea::light
