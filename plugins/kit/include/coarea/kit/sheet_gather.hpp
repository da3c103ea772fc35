// Adds sheets to the pixels of one tile: culling, folds, visibility and shading.
#pragma once

#include <coarea/kit/fold.hpp>
#include <coarea/kit/pixel_block.hpp>
#include <coarea/kit/sheet.hpp>

#include <bit>

namespace coarea {

struct GatherSettings {
    bool integrate_folds;
    float cutoff;
};

// A sheet, with the rest of its pass's sample.
template <class Sheet>
struct DrawnSheet {
    Sheet sheet;
    std::int64_t pass;
    std::array<std::uint32_t, 2> in_pixel;
};

template <class Sheet>
class SheetGather {
public:
    SheetGather(const Stage& stage, const std::vector<Source>& sources, GatherSettings settings,
                const Rect& pixels, std::uint64_t stream, Sink& sink)
        : stage_(stage),
          sources_(sources),
          settings_(settings),
          pixels_(pixels),
          view_(stage, pixels),
          blocks_(PixelBlock::covering(pixels)),
          last_legs_(sources.size()),
          sink_(sink),
          threshold_(sink.threshold()) {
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
    }

    [[gnu::flatten]] void add(const DrawnSheet<Sheet>& drawn) {
        const Sheet& sheet = drawn.sheet;
        const Corridor& leg = last_leg(sheet.source);
        const Slopes slopes{sheet.see(step_x_), sheet.see(step_y_)};
        const Lanes xx = abs(sheet.fold(slopes.x, slopes.x)),
                    yy = abs(sheet.fold(slopes.y, slopes.y));
        const Lanes xy = abs(sheet.fold(slopes.x, slopes.y));

        // Sorts the blocks, one per lane, by how far J^2 can move from its value at their centre.
        for (std::size_t row = 0; row < centres_.size(); ++row) {
            const auto centre = sheet.see(centres_[row]);
            const Lanes value = sheet.fold(centre, centre);
            const Lanes x = abs(sheet.fold(centre, slopes.x)),
                        y = abs(sheet.fold(centre, slopes.y));
            const auto change = [&](float dx, float dy) {
                return dx * (2 * x + dx * xx + 2 * dy * xy) + dy * (2 * y + dy * yy);
            };
            const std::size_t first = row * lane_count;
            const unsigned real =
                (1U << std::min<std::size_t>(lane_count, blocks_.size() - first)) - 1;
            const unsigned inside = real & bits(value + change(half_width, half_height) > 0);
            const unsigned near_fold =
                settings_.integrate_folds
                    ? inside & bits(value <= change(half_width + margin, half_height + margin))
                    : 0;
            for (unsigned rest = inside & ~near_fold; rest != 0; rest &= rest - 1) {
                add_pointwise(drawn, leg, first + std::countr_zero(rest));
            }
            for (unsigned rest = near_fold; rest != 0; rest &= rest - 1) {
                add_fold(drawn, leg, slopes, first + std::countr_zero(rest));
            }
            candidates += std::popcount(inside) * lane_count;
            fold_samples += std::popcount(near_fold) * lane_count * samples_per_fold;
        }
    }

    void flush() {
        for (const PixelBlock& block : blocks_) block.flush(sink_);
    }

    std::uint64_t candidates = 0, fold_samples = 0, hits = 0;

private:
    using Seen = typename Sheet::Seen;
    struct Slopes {
        Seen x, y;
    };

    static constexpr float half_width = PixelBlock::width / 2.0F;
    static constexpr float half_height = PixelBlock::height / 2.0F;
    static constexpr float margin = 1;  // pixels. Without it, 1 / J is unbounded next door
    static constexpr int samples_per_fold = 2;

    const Corridor& last_leg(int index) {
        std::optional<Corridor>& leg = last_legs_[index];
        if (!leg) open_last_leg(index);
        return *leg;
    }
    [[gnu::noinline]] void open_last_leg(int index) {
        const auto& [shape, surface] = sources_[index];
        last_legs_[index].emplace(
            stage_, Hull(stage_.scene.camera(), pixels_, bounding_sphere(shape)),
            Corridor::Ends{.from = surface, .outside_fog = stage_.sticks_out(shape)});
    }

    void add_pointwise(const DrawnSheet<Sheet>& drawn, const Corridor& leg, std::size_t index) {
        PixelBlock& block = blocks_[index];
        const CameraRay ray = view_.ray(block.x + shifts_[index][0](drawn.in_pixel[0]),
                                        block.y + shifts_[index][1](drawn.in_pixel[1]));
        const Seen seen = drawn.sheet.see(Line::of(ray));
        const Lanes jacobian = sqrt(drawn.sheet.fold(seen, seen));  // NaN off the sheet
        shade(drawn, leg, block, ray, seen, jacobian, jacobian > 0, 1 / jacobian);
    }

    // Draws the coordinate in which J^2 changes faster with density 1 / J, and the other evenly.
    void add_fold(const DrawnSheet<Sheet>& drawn, const Corridor& leg, const Slopes& slopes,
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

        const Lanes even = shifts_[index][0](drawn.in_pixel[0]);
        const Lanes warped = shifts_[index][1](drawn.in_pixel[1]);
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
            shade(drawn, leg, block, ray, seen, sqrt(max(sheet.fold(seen, seen), 0)), active,
                  warp.measure() * stretch / samples_per_fold);
        }
    }

    // `weight` stands for 1 / J, over the density of the ray within its pixel.
    void shade(const DrawnSheet<Sheet>& drawn, const Corridor& leg, PixelBlock& block,
               const CameraRay& ray, const Seen& seen, Lanes jacobian, Mask active, Lanes weight) {
        const Sheet& sheet = drawn.sheet;
        const Span<Lanes> fog = view_.fog(ray, view_.depth(ray));
        sheet.cross(ray, seen, jacobian, [&](const auto& at) {
            Mask valid = active && at.travel > 0 && at.distance > fog.near && at.distance < fog.far;
            if (settings_.cutoff > 0) valid = valid && abs(at.facing) >= settings_.cutoff;
            if (!any(valid)) return;
            hits += count(valid);

            const Arrival arrival = sheet.arrive(at, valid);
            valid = arrival.open;
            Lanes in_fog = at.travel;
            if (!leg.is_clear() || !leg.is_all_fog()) {
                const Leg last{ray.origin + ray.direction * at.distance - at.direction * at.travel,
                               at.direction, at.travel};
                valid = leg.open(last, valid);
                in_fog = leg.fog_length(last);
            }
            const Lanes phase = henyey_greenstein(stage_.g, -at.cosine);
            const RgbLanes through =
                transmittance(stage_, arrival.fog_length + in_fog + (at.distance - fog.near));
            const RgbLanes sample = where(valid, through * (sheet.power * stage_.sigma_s) *
                                                     (weight * arrival.weight * phase));
            if (block.add(sample, threshold_)) [[unlikely]] {
                block.report(sink_, "crossing", drawn.pass, sample,
                             {{"camera_distance", at.distance},
                              {"last_leg", at.travel},
                              {"cosine", -at.cosine},
                              {"jacobian", jacobian},
                              {"inverse_density", weight},
                              {"transmittance", through.mean()}});
                threshold_ = sink_.threshold();
            }
        });
    }

    const Stage& stage_;
    const std::vector<Source>& sources_;
    GatherSettings settings_;
    Rect pixels_;
    TileView view_;
    std::vector<PixelBlock> blocks_;
    std::vector<std::array<LaneShift, 2>> shifts_;  // of each block's position in its pixels
    std::vector<Line> centres_;                     // of the blocks, one per lane
    Line step_x_, step_y_;
    std::vector<std::optional<Corridor>> last_legs_;
    Sink& sink_;
    float threshold_;
};

}  // namespace coarea
