#pragma once

#include <coarea/vector.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace coarea {

struct Pixel {
    int x = 0, y = 0;  // row 0 is the top

    bool operator==(const Pixel&) const = default;
};

struct Rect {
    int x = 0, y = 0, width = 0, height = 0;

    bool operator==(const Rect&) const = default;
    std::int64_t area() const { return std::int64_t{width} * height; }
    bool contains(Pixel p) const {
        return p.x >= x && p.x < x + width && p.y >= y && p.y < y + height;
    }
    Rect overlap(const Rect& other) const {
        const int left = std::max(x, other.x), top = std::max(y, other.y);
        return {left, top, std::max(0, std::min(x + width, other.x + other.width) - left),
                std::max(0, std::min(y + height, other.y + other.height) - top)};
    }
};

// Linear RGB, top row first.
struct Image {
    int width = 0, height = 0;
    std::vector<Rgbf> pixels;

    static Image black(int width, int height) {
        return {width, height, std::vector<Rgbf>(static_cast<std::size_t>(width) * height)};
    }
    Rect bounds() const { return {0, 0, width, height}; }
    Rgbf& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    const Rgbf& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

}  // namespace coarea
