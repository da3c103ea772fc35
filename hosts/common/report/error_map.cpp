#include "common/report/error_map.hpp"

#include <array>
#include <coarea/kit/pixels.hpp>

#include "common/noise.hpp"

namespace coarea {
namespace {

constexpr double lowest = 0.001;
constexpr int decades = 3;

// From black through purple and orange to pale yellow. Its lightness rises, so it prints in grey.
Rgbf colour(double position) {
    constexpr std::array<Rgb, 5> stops{
        {{0, 0, 0.05}, {0.32, 0.07, 0.45}, {0.72, 0.2, 0.38}, {0.97, 0.55, 0.1}, {1, 0.98, 0.7}}};
    const double along = std::clamp(position, 0.0, 1.0) * (stops.size() - 1);
    const auto below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
    const double part = along - static_cast<double>(below);
    return square(stops[below] * (1 - part) + stops[below + 1] * part).as<float>();
}

void fill(Image& image, const Rect& rect, const Rgbf& value) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
        std::fill_n(&image.at(rect.x, y), rect.width, value);
    }
}

// The labels are powers of ten, so three glyphs of 5 x 7 dots do in place of a font.
void label(Image& image, const std::string& text, int centre, int top) {
    constexpr int dot = 3, advance = 6 * dot;
    using Glyph = std::array<int, 7>;
    constexpr Glyph zero{14, 17, 17, 17, 17, 17, 14}, one{4, 12, 4, 4, 4, 4, 14},
        point{0, 0, 0, 0, 0, 12, 12};
    int left = centre - (static_cast<int>(text.size()) * advance - dot) / 2;
    for (const char c : text) {
        const Glyph& glyph = c == '0' ? zero : c == '1' ? one : point;
        for (int y = 0; y < 7; ++y) {
            for (int x = 0; x < 5; ++x) {
                if (glyph[y] & (16 >> x))
                    fill(image, {left + x * dot, top + y * dot, dot, dot}, {});
            }
        }
        left += advance;
    }
}

}  // namespace

Image error_map(const Image& film, const Image& reference) {
    const Rgb floor = Rgb::grey(error_floor(reference));
    Image map = Image::black(film.width, film.height);
    for (std::size_t i = 0; i < map.pixels.size(); ++i) {
        const Rgb truth = reference.pixels[i].as<double>();
        const Rgb miss = square(film.pixels[i] - truth), scale = square(truth) + floor;
        double mean = 0;
        for (int c = 0; c < 3; ++c) mean += miss[c] == 0 ? 0 : miss[c] / scale[c] / 3;
        map.pixels[i] =
            std::isnan(mean) ? Rgbf{1, 0, 1} : colour(std::log10(sqrt(mean) / lowest) / decades);
    }
    return map;
}

Image error_scale() {
    constexpr int margin = 50, per_decade = 200, length = decades * per_decade, thickness = 32;
    Image image = Image::black(length + 2 * margin, thickness + 42);
    fill(image, image.bounds(), Rgbf::grey(1));
    for (int x = 0; x <= length; ++x) {
        fill(image, {margin + x, 0, 1, thickness}, colour(static_cast<double>(x) / length));
    }
    for (int d = 0; d <= decades; ++d) {
        const int x = margin + d * per_decade;
        fill(image, {x - 1, thickness, 3, 8}, {});
        label(image, fmt::format("{:g}", lowest * std::pow(10, d)), x, thickness + 14);
    }
    return image;
}

Node error_scale_json() {
    constexpr int steps = 16;
    Node colours = Node::list();
    for (int i = 0; i <= steps; ++i) {
        colours.push(to_node(colour(static_cast<double>(i) / steps).as<double>()));
    }
    return Node::map(
        {{"low", lowest}, {"high", lowest * std::pow(10, decades)}, {"colours", colours}});
}

}  // namespace coarea
