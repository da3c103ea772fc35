#include "areas.hpp"

namespace coarea {
namespace {

Region masked(const Node& entry, const Rect& frame, Bench& bench) {
    const Image mask = bench.read(entry.at("mask").file()).mean;
    if (mask.bounds() != frame) {
        entry.at("mask").fail("the mask is {} x {}, but the films are {} x {}", mask.width,
                              mask.height, frame.width, frame.height);
    }
    Region region{entry.key(), frame};
    for (const Rgbf& pixel : mask.pixels) region.mask.push_back(pixel.sum() > 0);
    return region;
}

Region read_region(const Node& entry, const Rect& frame, Bench& bench) {
    entry.allow("a region", {"rect", "pixel", "mask", "tolerance"});
    const Node *rect = entry.find("rect"), *pixel = entry.find("pixel");
    if (entry.entries().size() != (entry.find("tolerance") ? 2 : 1)) {
        entry.fail("a region needs exactly one of rect, pixel and mask");
    }
    if (!rect && !pixel) return masked(entry, frame, bench);
    const Node& numbers = rect ? *rect : *pixel;
    if (numbers.items().size() != (rect ? 4 : 2)) {
        numbers.fail("expected {}", rect ? "[x, y, width, height]" : "[x, y]");
    }
    const auto at = [&](int i) { return static_cast<int>(numbers.items()[i].integer({0, 1e6})); };
    const Rect bounds{at(0), at(1), rect ? at(2) : 1, rect ? at(3) : 1};
    if (bounds.overlap(frame) != bounds) {
        numbers.fail("this is not within the {} x {} film", frame.width, frame.height);
    }
    return {entry.key(), bounds};
}

// Of the mean over a region, given each pixel's independent standard error.
Rgb variance_over(const Image& errors, const Region& region) {
    const auto [left, top, width, height] = region.bounds;
    Image squares = Image::black(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) squares.at(x, y) = square(errors.at(left + x, top + y));
    }
    return mean_over(squares, {"", squares.bounds(), region.mask}) /
           static_cast<double>(region.area());
}

// The three channels, and then their mean.
std::array<Estimate, 4> estimates(const Film& film, const Area& area) {
    std::array<Estimate, 4> found;
    const auto bound = film.layers.find("error"), noise = film.layers.find("standard_error");
    const bool stated = bound != film.layers.end() || noise != film.layers.end();
    const auto& cells = area.kind == Area::Kind::tile ? film.tiles : film.regions;
    const auto cell = std::ranges::find(cells, area.region.name, &Cell::name);
    if (!stated && (area.kind == Area::Kind::frame ? !film.tiles.empty() : cell != cells.end())) {
        const Cell own = area.kind == Area::Kind::frame ? film.frame() : *cell;
        for (int c = 0; c < 4; ++c)
            found[c] = Estimate::of(film, own, c < 3 ? c : Estimate::all_channels);
        return found;
    }
    const Rgb mean = mean_over(film.mean, area.region);
    Rgb bounds, variances = Rgb::grey(stated ? 0 : infinity);
    if (bound != film.layers.end()) bounds = mean_over(bound->second, area.region);
    if (noise != film.layers.end()) variances = variance_over(noise->second, area.region);
    for (int c = 0; c < 3; ++c)
        found[c] = {.mean = mean[c], .variance = variances[c], .bound = bounds[c]};
    found[3] = {.mean = mean.mean(), .variance = variances.mean(), .bound = bounds.mean()};
    return found;
}

}  // namespace

std::vector<Area> areas_of(const Rect& frame, const Node& regions, const Tolerances& tolerances,
                           Bench& bench) {
    std::vector<Area> areas{{Area::Kind::frame, {"frame", frame}, tolerances.frame}};
    for (Region& tile : tile_grid(frame.width, frame.height)) {
        areas.push_back({Area::Kind::tile, std::move(tile), tolerances.tile});
    }
    for (const Node& entry : regions.entries()) {
        Region region = read_region(entry, frame, bench);
        if (region.area() == 0) entry.fail("the region \"{}\" has no pixels", entry.key());
        areas.push_back({Area::Kind::region, std::move(region),
                         entry.get("tolerance", tolerances.tile).number({1e-6, 1})});
    }
    return areas;
}

Comparison::Comparison(const Film& of, const Film& over, const std::vector<Area>& areas,
                       double dark) {
    const auto frame_of = estimates(of, areas[0]), frame_over = estimates(over, areas[0]);
    overall = {frame_of[3], frame_over[3], areas[0].tolerance};
    for (const Area& area : areas) {
        const bool whole = area.kind == Area::Kind::frame;
        const auto a = whole ? frame_of : estimates(of, area);
        const auto b = whole ? frame_over : estimates(over, area);
        for (int c = 0; c < 3; ++c) {
            if (frame_of[c].mean == 0 && frame_over[c].mean == 0) continue;
            claims.push_back({a[c], b[c], area.tolerance, whole ? 0 : dark * frame_over[c].mean});
            places.push_back({&area, c});
        }
    }
}

}  // namespace coarea
