// Adds sheets to the pixels of one tile: culling, folds, visibility and shading.
#pragma once

#include <coarea/kit/bent_rays.hpp>
#include <coarea/kit/fold.hpp>
#include <coarea/kit/sheet.hpp>
#include <coarea/kit/sheet_landing.hpp>
#include <coarea/kit/tracking.hpp>

#include <bit>
#include <map>

namespace coarea {

// What is the same for every tile.
struct GatherSettings {
    const Stage& stage;
    const PathSet& paths;
    const PathSet* backward;  // the paths reversed, if any is seen through glass or a mirror
    const std::vector<Source>& sources;
    const Weigher* weigher;
    bool integrate_folds;
    float cutoff;
};

// What the sheets of one draw have in common.
struct Draw {
    std::int64_t number;
    std::array<std::uint32_t, 2> in_pixel;
    Wavelength wavelength;
    float weight;
};

class SheetGather {
public:
    SheetGather(const GatherSettings& settings, const Rect& pixels, std::uint64_t stream,
                Sink& sink)
        : stage_(settings.stage),
          settings_(settings),
          pixels_(pixels),
          hull_(stage_.scene.camera(), pixels),
          view_(stage_, pixels),
          sees_fog_(TileView::sees_fog(stage_, pixels)),
          by_lane_(stage_.has_grid || view_.sees_meshes()),
          tracking_(derive(stream, 4)),
          blocks_(PixelBlock::covering(pixels)),
          last_legs_(settings.sources.size() + 1),
          sink_(sink),
          landing_(stage_, sink) {
        COAREA_PART("sheet gather");
        const std::uint64_t across = derive(stream, 1), down = derive(stream, 2);
        for (const PixelBlock& block : blocks_) {
            shifts_.push_back({{{block.x, block.y, across}, {block.x, block.y, down}}});
        }
        for (std::size_t first = 0; first < blocks_.size(); first += lane_count) {
            const auto corner = [&](int lane) {
                return blocks_[std::min(first + lane, blocks_.size() - 1)].corner;
            };
            centres_.push_back(Line::of(view_.raw_ray(
                Lanes::from([&](int lane) { return corner(lane).x + half_width; }),
                Lanes::from([&](int lane) { return corner(lane).y + half_height; }))));
        }
        const auto step = [&](const Vec3f& offset) {
            if (view_.central()) return Line{offset.as<Lanes>(), {}, true};
            return Line{{}, cross(offset.as<Lanes>(), centres_[0].direction), false};
        };
        step_x_ = step(view_.step_x());
        step_y_ = step(view_.step_y());
        if (settings.backward && BentRays::start_in(stage_.scene, view_, hull_)) {
            bent_.emplace(stage_, settings.paths, *settings.backward, blocks_, derive(stream, 3));
        }
    }

    bool is_blind() const { return !sees_fog_ && !bent_; }
    const std::vector<PixelBlock>& blocks() const { return blocks_; }
    // From now on, sheets reach only one pixel.
    void restrict_to(std::size_t block, int lane) {
        only_block_ = block;
        lanes_ = Lanes::from([lane](int each) { return each == lane; }) > 0;
    }

    template <class Sheet>
    void add(const Sheet& sheet, const Draw& draw) {
        if (sees_fog_ && settings_.paths.completes(sheet.state, {Alphabet::eye}) &&
            sheet.may_cross(hull_)) {
            const Rgbf color = tint(sheet, draw, sheet.dispersed);
            if (by_lane_) {
                add_straight(Drawn<Sheet, true>{sheet, draw, color});
            } else {
                add_straight_inlined(Drawn<Sheet, false>{sheet, draw, color});
            }
        }
        if (bent_) add_bent(sheet, draw);
    }

    void flush() {
        for (const PixelBlock& block : blocks_) block.flush(sink_);
    }

    std::uint64_t candidates = 0, fold_samples = 0, hits = 0, tracked = 0, mesh_rays = 0;
    std::uint64_t bent_rays() const { return bent_ ? bent_->traced() : 0; }

private:
    // Even the test for work by lane slows the plainest loop, so only a `slow` one has it.
    template <class Sheet, bool slow>
    struct Drawn {
        const Sheet& sheet;
        const Draw& draw;
        Rgbf color;  // the sheet's power, times all else that is the same for every pixel
    };
    template <class Seen>
    struct Slopes {
        Seen x, y;
    };
    // A ray and its stretch of fog. `weight` stands for 1 / J, over the ray's density in its pixel.
    struct Probe {
        CameraRay ray;
        Span<Lanes> fog;
        Mask active;
        Lanes jacobian, weight;
    };

    Rgbf tint(const SheetBase& sheet, const Draw& draw, bool dispersed) const {
        const Rgbf color = sheet.power * stage_.sigma_s * draw.weight;
        return dispersed ? color * draw.wavelength.weight.as<float>() : color;
    }

    // The rays that come straight from the camera.
    template <class Sheet>
    [[gnu::flatten, gnu::noinline]] void add_straight_inlined(const Drawn<Sheet, false>& drawn) {
        add_straight(drawn);
    }
    template <class Sheet, bool slow>
    void add_straight(const Drawn<Sheet, slow>& drawn) {
        const Sheet& sheet = drawn.sheet;
        const Corridor& leg = last_leg(sheet.source);
        const Slopes<typename Sheet::Seen> slopes{sheet.see(step_x_), sheet.see(step_y_)};
        const Lanes xx = abs(sheet.fold(slopes.x, slopes.x)),
                    yy = abs(sheet.fold(slopes.y, slopes.y));
        const Lanes xy = abs(sheet.fold(slopes.x, slopes.y));

        // Sorts the blocks, one per lane, by how far J^2 can move from its value at their centre.
        for (std::size_t row = 0; row < centres_.size(); ++row) {
            if (only_block_ && *only_block_ / lane_count != row) continue;
            const auto centre = sheet.see(centres_[row]);
            const Lanes value = sheet.fold(centre, centre);
            const Lanes x = abs(sheet.fold(centre, slopes.x)),
                        y = abs(sheet.fold(centre, slopes.y));
            const auto change = [&](float dx, float dy) {
                return dx * (2 * x + dx * xx + 2 * dy * xy) + dy * (2 * y + dy * yy);
            };
            const std::size_t first = row * lane_count;
            const unsigned real =
                only_block_ ? 1U << *only_block_ % lane_count
                            : (1U << std::min<std::size_t>(lane_count, blocks_.size() - first)) - 1;
            const unsigned inside = real & bits(value + change(half_width, half_height) > 0);
            const unsigned near_fold =
                Sheet::curved && settings_.integrate_folds
                    ? inside & bits(value <= change(half_width + margin, half_height + margin))
                    : 0;
            // One block's work is a long chain of roots and quotients. In short loops, the
            // processor overlaps each block's links with those of the next.
            const auto each_pointwise = [&](const auto& work) {
                for (unsigned rest = inside & ~near_fold; rest != 0; rest &= rest - 1) {
                    const int lane = std::countr_zero(rest);
                    work(first + lane, probes_[lane]);
                }
            };
            each_pointwise([&](std::size_t index, Probe& probe) {
                const PixelBlock& block = blocks_[index];
                probe.ray = view_.ray(block.x + shifts_[index][0](drawn.draw.in_pixel[0]),
                                      block.y + shifts_[index][1](drawn.draw.in_pixel[1]));
            });
            each_pointwise([&](std::size_t /*index*/, Probe& probe) {
                const auto seen = sheet.see(Line::of(probe.ray));
                probe.jacobian = sqrt(sheet.fold(seen, seen));  // NaN off the sheet
                probe.active = probe.jacobian > 0;
                probe.weight = 1 / probe.jacobian;
                probe.fog = view_.fog(probe.ray, view_.depth(probe.ray));
            });
            each_pointwise([&](std::size_t index, const Probe& probe) {
                shade(drawn, leg, blocks_[index], sheet.see(Line::of(probe.ray)), probe);
            });
            for (unsigned rest = near_fold; rest != 0; rest &= rest - 1) {
                add_fold(drawn, leg, slopes, first + std::countr_zero(rest));
            }
            if constexpr (!slow) landing_.land_waiting(drawn.draw.number, drawn.color);
            candidates += std::popcount(inside) * count(lanes_);
            fold_samples += std::popcount(near_fold) * count(lanes_) * samples_per_fold;
        }
    }

    // The rays that have met glass or a mirror. J^2 is no quadratic there, so they are pointwise.
    template <class Sheet>
    [[gnu::flatten, gnu::noinline]] void add_bent(const Sheet& sheet, const Draw& draw) {
        const Corridor& leg = bent_last_leg(sheet.source);
        const Drawn<Sheet, true> drawn{sheet, draw, tint(sheet, draw, sheet.dispersed)};
        const std::size_t first = only_block_.value_or(0);
        for (std::size_t index = first; index < (only_block_ ? first + 1 : blocks_.size());
             ++index) {
            for (auto& bundle : bent_->of(index, draw.number, draw.wavelength, lanes_)) {
                const auto seen = sheet.see(Line::of(bundle.ray));
                const Lanes jacobian = sqrt(sheet.fold(seen, seen));
                const Mask wanted = bent_->wanted(bundle, sheet.state);
                candidates += count(wanted);
                shade(drawn, leg, blocks_[index], seen,
                      {bundle.ray, bundle.fog, wanted && jacobian > 0, jacobian, 1 / jacobian},
                      sheet.dispersed ? &bundle.weight : &bundle.tinted_weight);
            }
        }
    }

    static constexpr float half_width = PixelBlock::width / 2.0F;
    static constexpr float half_height = PixelBlock::height / 2.0F;
    static constexpr float margin = 1;  // pixels. Without it, 1 / J is unbounded next door
    static constexpr int samples_per_fold = 2;

    const Corridor& last_leg(int source) {
        std::optional<Corridor>& leg = last_legs_[source + 1];
        if (!leg) leg = open_last_leg(source, true);
        return *leg;
    }
    const Corridor& bent_last_leg(int source) {
        auto found = bent_last_legs_.find(source);
        if (found == bent_last_legs_.end())
            found = bent_last_legs_.emplace(source, open_last_leg(source, false)).first;
        return found->second;
    }
    [[gnu::noinline]] Corridor open_last_leg(int source, bool to_tile) const {
        if (source == SheetBase::anywhere) return {stage_, Hull(), {.outside_fog = false}};
        const auto& [shape, surface] = settings_.sources[source];
        return {stage_,
                to_tile ? Hull(stage_.scene.camera(), pixels_, bounding_sphere(shape)) : Hull(),
                {.from = surface, .outside_fog = stage_.sticks_out(shape)}};
    }

    // Draws the coordinate in which J^2 changes faster with density 1 / J, and the other evenly.
    template <class Sheet, bool slow, class Seen>
    void add_fold(const Drawn<Sheet, slow>& drawn, const Corridor& leg, const Slopes<Seen>& slopes,
                  std::size_t index) {
        const Sheet& sheet = drawn.sheet;
        PixelBlock& block = blocks_[index];
        const auto see_at = [&](Lanes x, Lanes y) {
            return sheet.see(Line::of(view_.raw_ray(x, y)));
        };
        const Lanes mid_x = block.x + 0.5F, mid_y = block.y + 0.5F;
        const Seen middle = see_at(mid_x, mid_y);
        const Lanes xx = sheet.fold(slopes.x, slopes.x), yy = sheet.fold(slopes.y, slopes.y);
        const Mask along_x = 2 * abs(sheet.fold(middle, slopes.x)) + abs(xx) >
                             2 * abs(sheet.fold(middle, slopes.y)) + abs(yy);

        const Lanes even = shifts_[index][0](drawn.draw.in_pixel[0]);
        const Lanes warped = shifts_[index][1](drawn.draw.in_pixel[1]);
        for (int i = 0; i < samples_per_fold; ++i) {
            const Lanes other = (even + i) / samples_per_fold - 0.5F;
            const Lanes x = select(along_x, mid_x, mid_x + other);
            const Lanes y = select(along_x, mid_y + other, mid_y);
            const Seen line = see_at(x, y);
            const FoldWarp warp(
                select(along_x, xx, yy),
                select(along_x, sheet.fold(line, slopes.x), sheet.fold(line, slopes.y)),
                sheet.fold(line, line));
            const Mask active = warp.measure() > 0;
            if (!any(active)) continue;
            const Lanes turned = warped + static_cast<float>(i) / samples_per_fold;
            const Lanes offset = warp.sample(turned - floor(turned));
            CameraRay ray =
                view_.raw_ray(select(along_x, x + offset, x), select(along_x, y, y + offset));
            const Lanes stretch = length(ray.direction);
            ray.direction = ray.direction * (1 / stretch);
            const Seen seen = sheet.see(Line::of(ray));
            shade(drawn, leg, block, seen,
                  {ray, view_.fog(ray, view_.depth(ray)), active,
                   sqrt(max(sheet.fold(seen, seen), 0)),
                   warp.measure() * stretch / samples_per_fold});
        }
    }

    template <class Sheet, bool slow, class Seen>
    void shade(const Drawn<Sheet, slow>& drawn, const Corridor& leg, PixelBlock& block,
               const Seen& seen, const Probe& probe, const RgbLanes* eye_weight = nullptr) {
        const Sheet& sheet = drawn.sheet;
        const CameraRay& ray = probe.ray;
        const Span<Lanes>& fog = probe.fog;
        const Mask active = probe.active && lanes_;
        sheet.cross(ray, seen, probe.jacobian, [&](const auto& at) {
            Mask valid = active && at.travel > 0 && at.distance > fog.near && at.distance < fog.far;
            if constexpr (requires { at.inside; }) valid = valid && at.inside;
            if (settings_.cutoff > 0) valid = valid && abs(at.facing) >= settings_.cutoff;
            if (!any(valid)) return;
            hits += count(valid);

            const Arrival arrival = sheet.arrive(at, ray, valid);
            valid = arrival.open;
            Lanes in_fog = at.travel;
            if (!leg.is_clear() || !leg.is_all_fog()) {
                const Leg last = last_leg_to(at, ray);
                valid = leg.open(last, valid, mesh_rays);
                in_fog = leg.fog_length(last);
            }
            Lanes weight = probe.weight * arrival.weight;
            if (settings_.weigher && sheet.light >= 0) [[unlikely]] {
                weight = weight * settings_.weigher->weight(
                                      {sheet.light, at.direction, ray.direction, at.travel});
            }
            const Lanes fog_length = arrival.fog_length + in_fog + (at.distance - fog.near);
            const auto hit = [&]() -> SheetLanding::Hit {
                return {&block,      valid,     weight,         -at.cosine,  fog_length,
                        at.distance, at.travel, probe.jacobian, probe.weight};
            };
            if constexpr (slow) {
                RgbLanes through = transmittance(stage_, fog_length);
                if (by_lane_) {
                    through = finish_by_lane(drawn, block, at, ray, valid, through, !eye_weight);
                }
                landing_.land(hit(), drawn.draw.number, drawn.color,
                              eye_weight ? through * *eye_weight : through);
            } else {
                landing_.queue(hit, drawn.draw.number, drawn.color);
            }
        });
    }

    // What lanes cannot do together: the meshes before the camera, and a grid.
    template <class Sheet, class At>
    [[gnu::noinline]] RgbLanes finish_by_lane(const Drawn<Sheet, true>& drawn,
                                              const PixelBlock& block, At at, CameraRay ray,
                                              Mask valid, RgbLanes through, bool straight) {
        const Leg sightline{ray.origin, ray.direction, at.distance};
        if (straight && view_.sees_meshes()) valid = view_.unhidden(sightline, valid, mesh_rays);
        if (!stage_.has_grid || !any(valid)) return where(valid, through);
        legs_.assign({sightline, last_leg_to(at, ray)});
        if constexpr (requires { drawn.sheet.arrive(at, ray, valid, &legs_); }) {
            drawn.sheet.arrive(at, ray, valid, &legs_);
        }
        tracked += count(valid);
        return through_grid(stage_, {legs_, true}, valid, block,
                            derive(tracking_, drawn.draw.number));
    }

    static Leg last_leg_to(const Crossing& at, const CameraRay& ray) {
        return {ray.origin + ray.direction * at.distance - at.direction * at.travel, at.direction,
                at.travel};
    }

    const Stage& stage_;
    GatherSettings settings_;
    Rect pixels_;
    Hull hull_;
    TileView view_;
    bool sees_fog_, by_lane_;
    std::uint64_t tracking_;  // a stream
    LegList legs_;
    std::vector<PixelBlock> blocks_;
    std::vector<std::array<LaneShift, 2>> shifts_;  // of each block's position in its pixels
    std::vector<Line> centres_;                     // of the blocks, one per lane
    Line step_x_, step_y_;
    std::array<Probe, lane_count> probes_;
    std::vector<std::optional<Corridor>> last_legs_;
    std::map<int, Corridor> bent_last_legs_;
    std::optional<BentRays> bent_;
    std::optional<std::size_t> only_block_;
    Mask lanes_ = all_lanes();
    Sink& sink_;
    SheetLanding landing_;
};

}  // namespace coarea
