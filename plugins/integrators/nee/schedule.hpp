// When each block of pixels connects to each light. One that adds little to a tile is used once in
// a round of several passes, so that many lights stay affordable.
#pragma once

#include <coarea/kit/pixel_block.hpp>
#include <coarea/kit/sobol.hpp>
#include <coarea/kit/tiles.hpp>

#include <numeric>

namespace coarea {

// The passes in a round of each light. They depend on the tile, and not on which of its pixels are
// wanted.
inline std::vector<int> periods_in(const Rect& pixels, const Camera& camera,
                                   const std::vector<const Light*>& lights) {
    constexpr double lights_per_pass = 8;
    const auto middle = [](int place) { return place - place % tile_size + tile_size / 2; };
    const Ray ray = camera.ray(middle(pixels.x), middle(pixels.y));
    // A light's glow falls off as 1 / the ray's distance. Its power is tempered, as a strong one
    // may be hidden.
    std::vector<double> glows;
    for (const Light* light : lights) {
        const Sphere bounds = light->bounds();
        const Vec3 offset = bounds.center - ray.origin;
        const double along = max(dot(offset, ray.direction), 0);
        const double half_tile =
            camera.pixel_size * (camera.orthographic ? 1 : length(offset)) * tile_size / 2;
        const double miss = length(offset - ray.direction * along) + bounds.radius + half_tile;
        glows.push_back(sqrt(light->power().sum()) / miss);
    }
    const double total = std::accumulate(glows.begin(), glows.end(), 0.0);
    std::vector<int> periods;
    for (const double glow : glows) {
        int period = 1;
        while (period * glow * lights_per_pass < total && period < std::ssize(lights)) period *= 2;
        periods.push_back(period);
    }
    return periods;
}

enum Dimension : std::uint8_t { along_ray, light_u, light_v, pixel_x, pixel_y, dimensions };

// The rounds of one light that have any of a batch's passes. A round is one sample.
class Rounds {
public:
    using Sample = std::array<std::uint32_t, dimensions>;

    // `period` is a power of two.
    Rounds(const Passes& passes, int period, std::uint64_t stream)
        : first_(passes.first),
          end_(passes.first + passes.count),
          period_(period),
          turns_in_tile_(std::clamp(128 / period, 1, period)) {
        SobolSampler sampler(stream);
        for (std::int64_t round = first_ / period; round * period < end_; ++round) {
            sampler.start(round);
            rounds_.push_back({round * period, static_cast<int>(sampler.aside(0) * period)});
            for (auto& bits : rounds_.back().sample) bits = sampler.next_bits();
        }
    }

    bool reach(const PixelBlock& block) const {
        return std::ranges::any_of(rounds_,
                                   [&](const Round& r) { return is_due(pass_of(r, block)); });
    }
    // Calls `use(pass, sample)` for each round in which the block's turn is within the batch.
    template <class Use>
    void for_each(const PixelBlock& block, const Use& use) const {
        for (const Round& round : rounds_) {
            if (const std::int64_t pass = pass_of(round, block); is_due(pass))
                use(pass, round.sample);
        }
    }

private:
    struct Round {
        std::int64_t first_pass;
        int turn;
        Sample sample;
    };

    // Blocks take turns in a lattice, and so do tiles. Thus every pass has its share of every
    // light, all over the film.
    std::int64_t pass_of(const Round& round, const PixelBlock& block) const {
        const auto [x, y] = block.corner;
        const int in_tile = x / PixelBlock::width + 37 * (y / PixelBlock::height);
        const int tile = x / tile_size + 37 * (y / tile_size);
        const int place = (in_tile & (turns_in_tile_ - 1)) + turns_in_tile_ * tile;
        return round.first_pass + ((place + round.turn) & (period_ - 1));
    }
    bool is_due(std::int64_t pass) const { return pass >= first_ && pass < end_; }

    std::int64_t first_, end_;
    int period_;
    // Each turn culls the scene's shapes anew, which is dear where there are many lights.
    int turns_in_tile_;
    std::vector<Round> rounds_;
};

}  // namespace coarea
