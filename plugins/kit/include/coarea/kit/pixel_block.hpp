// A block of neighbouring pixels, one per lane, and the sum of their samples.
#pragma once

#include <coarea/kit/lanes.hpp>
#include <coarea/sink.hpp>

namespace coarea {

struct PixelBlock {
    static constexpr int height = lane_count >= 16 ? 4 : lane_count >= 4 ? 2 : 1;
    static constexpr int width = lane_count / height;

    // The blocks that cover some pixels. They are fixed to the film, whatever the window.
    static std::vector<PixelBlock> covering(const Rect& pixels) {
        const Lanes across = Lanes::from([](int lane) { return lane % width; });
        const Lanes down = Lanes::from([](int lane) { return lane / width; });
        std::vector<PixelBlock> blocks;
        blocks.reserve(pixels.area() / lane_count + 1);
        for (int y = pixels.y / height * height; y < pixels.y + pixels.height; y += height) {
            for (int x = pixels.x / width * width; x < pixels.x + pixels.width; x += width) {
                blocks.push_back({across + x, down + y, {}, {x, y}});
            }
        }
        return blocks;
    }

    Lanes x, y;  // of each pixel's top left corner
    RgbLanes sum;
    Pixel corner;

    Pixel pixel(int lane) const { return {corner.x + lane % width, corner.y + lane / width}; }

    // Adds one sample per lane. Returns whether the caller must now call report(): the sample
    // is among the largest, is not finite, or is being traced. `threshold` is the sink's.
    bool add(const RgbLanes& sample, float threshold) {
        sum += sample;
        return any(!(sample.sum() <= 3 * threshold));
    }

    struct Detail {
        const char* name;
        Lanes value;
    };
    [[gnu::cold, gnu::noinline]] void report(Sink& sink, const char* what, std::int64_t pass,
                                             RgbLanes sample,
                                             std::initializer_list<Detail> details) const {
        const auto weights = sample.mean().values();
        for (int lane = 0; lane < lane_count; ++lane) {
            if (weights[lane] == 0) continue;
            sink.weigh(pixel(lane), weights[lane]);
            if (!sink.tracing(pixel(lane))) continue;
            std::string line = fmt::format("pass {} {}:", pass, what);
            for (const auto& [name, value] : details) {
                line += fmt::format(" {}={:.7g}", name, value[lane]);
            }
            sink.trace(fmt::format("{} weight={},{},{}", line, sample.r[lane], sample.g[lane],
                                   sample.b[lane]));
        }
    }

    void flush(Sink& sink) const {
        const auto r = sum.r.values(), g = sum.g.values(), b = sum.b.values();
        for (int lane = 0; lane < lane_count; ++lane) {
            if (r[lane] != 0 || g[lane] != 0 || b[lane] != 0) {
                sink.add_sum(pixel(lane), {r[lane], g[lane], b[lane]});
            }
        }
    }
};

}  // namespace coarea
