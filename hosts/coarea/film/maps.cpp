#include "coarea/film/maps.hpp"

#include <filesystem>

#include "common/files.hpp"

namespace coarea {
namespace {

bool is_png(const std::string& file) {
    return lower_case(std::filesystem::path(file).extension().string()) == ".png";
}

void paint(Image& map) {
    float largest = 0;
    for (const Rgbf& pixel : map.pixels) {
        if (std::isfinite(pixel.r)) largest = std::max(largest, abs(pixel.r));
    }
    for (Rgbf& pixel : map.pixels) {
        if (pixel.r == 0 || !std::isfinite(pixel.r)) continue;
        // The square root spreads four decades over what 8 bits show; nothing but 0 is black.
        const float level = std::max(0.01F, sqrt(abs(pixel.r) / largest));
        pixel = (pixel.r > 0 ? Rgbf{1, 0.4F, 0.05F} : Rgbf{0.05F, 0.4F, 1}) * level;
    }
}

}  // namespace

void require_png(const std::string& file) {
    if (!is_png(file)) throw Error("{}: this is a picture, so its name must end in .png", file);
}

void write_map(Registry& registry, const std::string& file, const Rect& frame,
               const std::function<double(std::size_t)>& value) {
    Film map{Image::black(frame.width, frame.height), {1}};
    for (std::size_t i = 0; i < map.mean.pixels.size(); ++i) {
        map.mean.pixels[i] = Rgbf::grey(static_cast<float>(value(i)));
    }
    if (is_png(file)) paint(map.mean);
    FilmOutput(registry, file, is_png(file) ? Node::map({{"tone", "none"}}) : Node::map())
        .write(map);
}

}  // namespace coarea
