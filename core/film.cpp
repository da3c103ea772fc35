#include <coarea/film.hpp>

#include <numeric>

namespace coarea {

std::int64_t Region::area() const {
    return mask.empty() ? bounds.area() : std::count(mask.begin(), mask.end(), true);
}

Rgb mean_over(const Image& image, const Region& region) {
    const auto [left, top, width, height] = region.bounds;
    Rgb sum;
    for (int y = top; y < top + height; ++y) {
        for (int x = left; x < left + width; ++x) {
            if (region.mask.empty() || region.contains({x, y})) sum += image.at(x, y).as<double>();
        }
    }
    return sum / static_cast<double>(region.area());
}

std::vector<Region> tile_grid(int width, int height) {
    const double side = max(1, std::max(width, height) / 8.0);
    const auto edges = [side](int extent) {
        const std::int64_t count = std::max<std::int64_t>(1, std::lround(extent / side));
        std::vector<int> cuts;
        for (int i = 0; i <= count; ++i) {
            cuts.push_back(static_cast<int>(std::int64_t{extent} * i / count));
        }
        return cuts;
    };
    const std::vector<int> xs = edges(width), ys = edges(height);
    std::vector<Region> tiles;
    for (std::size_t row = 0; row + 1 < ys.size(); ++row) {
        for (std::size_t column = 0; column + 1 < xs.size(); ++column) {
            const Rect r{xs[column], ys[row], xs[column + 1] - xs[column], ys[row + 1] - ys[row]};
            tiles.push_back({fmt::format("tile {},{},{},{}", r.x, r.y, r.width, r.height), r});
        }
    }
    return tiles;
}

std::int64_t Film::total_passes() const {
    return std::accumulate(passes.begin(), passes.end(), std::int64_t{0});
}

std::int64_t Film::group_passes(std::size_t group) const {
    std::int64_t total = 0;
    for (std::size_t r = group; r < passes.size(); r += groups.size()) total += passes[r];
    return total;
}

Cell Film::frame() const {
    Cell frame{"frame", mean.bounds(), mean.bounds().area()};
    for (const Cell& tile : tiles) {
        frame.replicas.resize(tile.replicas.size());
        const double share = static_cast<double>(tile.area) / static_cast<double>(frame.area);
        for (std::size_t r = 0; r < tile.replicas.size(); ++r) {
            frame.replicas[r] += tile.replicas[r] * share;
        }
    }
    return frame;
}

std::vector<std::string> integral_differences(const Node& a, const Node& b) {
    const Node &first = a.at("integral"), &second = b.at("integral");
    std::vector<std::string> found = differences(first.at("scene"), second.at("scene"));
    if (first.at("paths").text() != second.at("paths").text()) {
        found.push_back(fmt::format("paths: \"{}\" against \"{}\"", a.at("transport").text(),
                                    b.at("transport").text()));
    }
    for (const std::string& crop : differences(first.at("window"), second.at("window"))) {
        found.push_back("crop" + crop);
    }
    return found;
}

}  // namespace coarea
