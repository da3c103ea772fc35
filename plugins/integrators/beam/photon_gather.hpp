// Adds stored photons to the film, one strip of pixel blocks at a time.
#pragma once

#include "footprints.hpp"
#include "kernels.hpp"
#include "photon_tree.hpp"

namespace coarea {

class PhotonGather {
public:
    struct Settings {
        const Stage& stage;
        const Task& task;
        std::int64_t pass;
        double radius;
        double reach;  // a typical distance in the scene
    };

    PhotonGather(const Settings& settings, SightlineTracer& tracer, Sink& sink)
        : settings_(settings),
          radius_(static_cast<float>(settings.radius)),
          tracer_(tracer),
          sink_(sink),
          threshold_(sink.threshold()) {}

    void add(const PhotonStore& store) {
        const Rect& window = settings_.task.window;
        std::vector<Group> groups;
        for (const auto& [sort, photons] : store.sorted()) {
            Group& group = groups.emplace_back(Group{sort, &photons});
            if (!settings_.task.paths.completes(sort.state, {Alphabet::eye})) continue;
            group.footprints.emplace(settings_.stage.scene.camera(), photons, settings_.radius,
                                     PixelBlock::height);
        }
        if (groups.empty()) return;

        std::vector<Sightlines> straight;
        for (int top = window.y / PixelBlock::height * PixelBlock::height;
             top < window.y + window.height; top += PixelBlock::height) {
            std::vector<PixelBlock> blocks = PixelBlock::covering({window.x, top, window.width, 1});
            straight.clear();
            for (PixelBlock& block : blocks) {
                straight.push_back(tracer_.trace(block));
                for (Group& group : groups) add_bent(group, block);
            }
            for (Group& group : groups) add_straight(group, straight, blocks);
            for (const PixelBlock& block : blocks) block.flush(sink_);
        }
    }

    std::uint64_t candidates = 0, hits = 0;

private:
    struct Group {
        Sort sort;
        const std::vector<Photon>* photons;
        std::optional<Footprints> footprints;  // if straight rays want them
        std::unique_ptr<PhotonTree> tree;      // once bent rays have
    };

    [[gnu::flatten, gnu::noinline]] void add_straight(Group& group,
                                                      const std::vector<Sightlines>& lines,
                                                      std::vector<PixelBlock>& blocks) {
        if (!group.footprints) return;
        const Pixel corner = blocks.front().corner;
        const int skipped = corner.x / PixelBlock::width, count = static_cast<int>(blocks.size());
        for (const auto& [photon, first, last] : group.footprints->in_strip(corner.y)) {
            const int end = std::min(last / PixelBlock::width - skipped + 1, count);
            for (int i = std::max(first / PixelBlock::width - skipped, 0); i < end; ++i) {
                shade(group.sort.kernel, *photon, lines[i], all_lanes(), nullptr, blocks[i]);
            }
        }
    }

    [[gnu::noinline]] void add_bent(Group& group, PixelBlock& block) {
        for (const BentSightlines& lines : tracer_.bent()) {
            const Mask wanted = tracer_.wanted(lines, settings_.task.paths, group.sort.state);
            if (!any(wanted)) continue;
            if (!group.tree) {
                group.tree =
                    std::make_unique<PhotonTree>(*group.photons, settings_.radius, settings_.reach);
            }
            const std::uint64_t cones = group.tree->near(lines.ray, wanted, [&](const Photon& p) {
                shade(group.sort.kernel, p, lines, wanted,
                      p.dispersed ? &lines.weight : &lines.tinted_weight, block);
            });
            candidates += cones * lane_count;
        }
    }

    [[gnu::always_inline]] void shade(Kernel kernel, const Photon& photon, const Sightlines& lines,
                                      Mask wanted, const RgbLanes* eye_weight, PixelBlock& block) {
        const Stage& stage = settings_.stage;
        const Meeting at = kernel == Kernel::beam   ? meet_beam(photon, lines, radius_)
                           : kernel == Kernel::ball ? meet_ball(photon, lines, radius_)
                                                    : meet_disc(photon, lines, radius_);
        candidates += lane_count;
        const Mask valid = wanted && at.valid;
        if (!any(valid)) return;
        hits += count(valid);

        const Lanes cosine = -dot(photon.direction, lines.ray.direction);
        const Lanes weight =
            kernel == Kernel::disc ? at.weight : at.weight * henyey_greenstein(stage.g, cosine);
        RgbLanes through =
            transmittance(stage, at.travel + lines.fog.overlap({0, at.distance}).length());
        if (eye_weight) through *= *eye_weight;
        const RgbLanes sample = where(valid, through * photon.power * weight);
        if (block.add(sample, threshold_)) [[unlikely]] {
            constexpr std::array names{"beam", "ball", "disc"};
            block.report(sink_, names[static_cast<int>(kernel)], settings_.pass, sample,
                         {{"radius", radius_},
                          {"camera_distance", at.distance},
                          {"travel", at.travel},
                          {"cosine", cosine},
                          {"power", photon.power.sum() / 3},
                          {"kernel", at.weight},
                          {"transmittance", through.mean()}});
            threshold_ = sink_.threshold();
        }
    }

    Settings settings_;
    float radius_;
    SightlineTracer& tracer_;
    Sink& sink_;
    float threshold_;
};

}  // namespace coarea
