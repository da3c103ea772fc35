// A grid's cells, and the least and greatest density in each.
#pragma once

#include <coarea/assets.hpp>

namespace coarea {

using Voxel = std::array<std::int64_t, 3>;

class CellBounds {
public:
    // Lays out the grid's cells around the active voxels, from `low` to `high` inclusive.
    CellBounds(Grid& grid, const Voxel& low, const Voxel& high);
    // A cube of voxels with one value. No voxel may be added twice.
    void add(const Voxel& low, int side, float value);
    // The voxels that were not added are 0.
    void finish();

private:
    Grid& grid_;
    Voxel corner_{};
    std::int64_t size_ = 0;
    std::vector<double> added_;  // voxels in each cell, with those on its faces
};

}  // namespace coarea
