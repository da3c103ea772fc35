// The last step of a sheet's crossings: their phase function and fog, and the sum in their pixels.
#pragma once

#include <coarea/kit/corridor.hpp>
#include <coarea/kit/pixel_block.hpp>

#include <span>

namespace coarea {

class SheetLanding {
public:
    // A crossing that still lacks its phase function and its transmittance.
    struct Hit {
        PixelBlock* block;
        Mask valid;
        Lanes weight, cosine, fog_length;
        Lanes distance, travel, jacobian, inverse_density;  // for a trace
    };

    SheetLanding(const Stage& stage, Sink& sink)
        : stage_(stage), sink_(sink), threshold_(sink.threshold()) {}

    // `color` is all that is the same for every pixel, and `through` is the transmittance.
    void land(const Hit& hit, std::int64_t draw, const Rgbf& color, const RgbLanes& through) {
        const Lanes phase = stage_.g == 0 ? 1 / (4 * pi) : henyey_greenstein(stage_.g, hit.cosine);
        const RgbLanes sample = where(hit.valid, through * color * (hit.weight * phase));
        if (hit.block->add(sample, threshold_)) [[unlikely]] {
            hit.block->report(sink_, "crossing", draw, sample,
                              {{"camera_distance", hit.distance},
                               {"last_leg", hit.travel},
                               {"cosine", hit.cosine},
                               {"jacobian", hit.jacobian},
                               {"inverse_density", hit.inverse_density},
                               {"transmittance", through.mean()}});
            threshold_ = sink_.threshold();
        }
    }

    // In fog without a grid, hits land faster in a loop of their own. Those that wait together
    // must be of one draw and colour.
    template <class MakeHit>
    void queue(const MakeHit& make_hit, std::int64_t draw, const Rgbf& color) {
        if (waiting_ == hits_.size()) [[unlikely]] {
            land_waiting(draw, color);
        }
        hits_[waiting_++] = make_hit();
    }
    [[gnu::flatten, gnu::noinline]] void land_waiting(std::int64_t draw, Rgbf color) {
        for (const Hit& hit : std::span(hits_.data(), std::exchange(waiting_, 0))) {
            land(hit, draw, color, transmittance(stage_, hit.fog_length));
        }
    }

private:
    const Stage& stage_;
    Sink& sink_;
    float threshold_;
    std::size_t waiting_ = 0;  // of the hits
    std::array<Hit, 4 * lane_count> hits_;
};

}  // namespace coarea
