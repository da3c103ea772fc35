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

// One sample of a light.
struct Round {
    std::int64_t first_pass;
    int period, turn;
    std::array<std::uint32_t, dimensions> bits;

    // The blocks take turns in a lattice, so that every pass has its share of every light, all over
    // the film. The period is a power of two.
    std::int64_t pass_of(Pixel corner) const {
        const int place = corner.x / PixelBlock::width + 37 * (corner.y / PixelBlock::height);
        return first_pass + ((place + turn) & (period - 1));
    }
};

// The rounds that have any of the passes.
inline std::vector<Round> rounds_in(const Passes& passes, int period, std::uint64_t stream) {
    SobolSampler sampler(stream);
    std::vector<Round> rounds;
    for (std::int64_t round = passes.first / period; round * period < passes.first + passes.count;
         ++round) {
        sampler.start(round);
        rounds.push_back({round * period, period, static_cast<int>(sampler.aside(0) * period)});
        for (auto& bits : rounds.back().bits) bits = sampler.next_bits();
    }
    return rounds;
}

}  // namespace coarea
