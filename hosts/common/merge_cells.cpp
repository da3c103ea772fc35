#include "common/merge_cells.hpp"

namespace coarea {
namespace {

Cell cell_of_groups(const Film& film, const Region& region) {
    Cell cell{region.name, region.bounds, region.area()};
    for (const Image& group : film.groups) cell.replicas.push_back(mean_over(group, region));
    return cell;
}

bool same_place(const Cell& a, const Cell& b) {
    return a.name == b.name && a.bounds == b.bounds && a.area == b.area;
}

// A file does not hold a region's mask, so a stored cell must also give the region's mean.
bool describes(const Cell& cell, const Region& region, const Film& film) {
    if (!same_place(cell, {region.name, region.bounds, region.area()})) return false;
    if (cell.replicas.size() != film.passes.size()) return false;
    double sum = 0;
    for (std::size_t r = 0; r < film.passes.size(); ++r) {
        sum += cell.replicas[r].sum() * static_cast<double>(film.passes[r]);
    }
    const double mean = sum / static_cast<double>(film.total_passes());
    return abs(mean - mean_over(film.mean, region).sum()) <= 1e-6 * abs(mean);
}

}  // namespace

void make_full(Film& film) {
    if (!film.groups.empty()) return;
    film.groups.push_back(film.mean);
    for (const Region& tile : tile_grid(film.mean.width, film.mean.height)) {
        film.tiles.push_back(cell_of_groups(film, tile));
    }
}

void select_regions(Film& film, const std::vector<Region>& regions) {
    if (regions.empty()) return;
    std::vector<Cell> cells;
    for (const Region& region : regions) {
        if (region.area() == 0 || region.bounds.overlap(film.mean.bounds()) != region.bounds) {
            throw Error("the region \"{}\" is empty, or not within the {} x {} film", region.name,
                        film.mean.width, film.mean.height);
        }
        const auto stored = std::ranges::find_if(
            film.regions, [&](const Cell& cell) { return describes(cell, region, film); });
        cells.push_back(stored != film.regions.end() ? *stored : cell_of_groups(film, region));
    }
    film.regions = std::move(cells);
}

void append_cells(Film& total, const Film& film) {
    const auto append = [](Cell& cell, const Cell& more) {
        cell.replicas.insert(cell.replicas.end(), more.replicas.begin(), more.replicas.end());
    };
    for (std::size_t i = 0; i < film.tiles.size(); ++i) append(total.tiles[i], film.tiles[i]);
    for (Cell& cell : total.regions) {
        const auto more = std::ranges::find_if(
            film.regions, [&](const Cell& other) { return same_place(cell, other); });
        if (more != film.regions.end()) append(cell, *more);
    }
    std::erase_if(total.regions, [&](const Cell& cell) {
        return cell.replicas.size() != total.passes.size() + film.passes.size();
    });
}

}  // namespace coarea
