// OpenVDB: a float grid as a density. The only file that uses OpenVDB, whose headers are slow.
#include <coarea/digest.hpp>
#include <coarea/format.hpp>

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <deque>
#include <fstream>
#include <map>

#include "bounds.hpp"

namespace coarea {
namespace {

using openvdb::Coord;
using openvdb::CoordBBox;
using openvdb::FloatGrid;
using Accessor = FloatGrid::ConstUnsafeAccessor;

float active_value(const Accessor& tree, const Coord& voxel) {
    float value = 0;
    return tree.probeValue(voxel, value) ? value : 0;
}

// `at` gives the value at each corner of the unit cube, and `t` is a point in it.
double trilinear(const Vec3& t, const auto& at) {
    const auto mix = [](double a, double b, double share) { return a + (b - a) * share; };
    const auto row = [&](int x, int y) { return mix(at(x, y, 0), at(x, y, 1), t.z); };
    return mix(mix(row(0, 0), row(0, 1), t.y), mix(row(1, 0), row(1, 1), t.y), t.x);
}

bool within(const Vec3& point, const Vec3& extent) {
    return point.x >= 0 && point.y >= 0 && point.z >= 0 && point.x < extent.x &&
           point.y < extent.y && point.z < extent.z;
}

// Copies the tree's leaves into bricks that overlap by one voxel, so that a lookup reads one table
// entry and one brick, with no branch on where it falls. Uniform bricks are stored once.
class BrickGrid final : public Grid {
public:
    // The bricks, by their coordinates, whose density depends on these voxels.
    static CoordBBox reach(const CoordBBox& voxels) {
        return {voxels.min().offsetBy(-1) >> 3, voxels.max() >> 3};
    }
    static bool fits(const CoordBBox& voxels) {
        const Coord count = reach(voxels).dim();
        return 1.0 * count.x() * count.y() * count.z() <= 1 << 24;
    }

    BrickGrid(const FloatGrid& source, const CoordBBox& active) {
        const CoordBBox all = reach(active);
        count_ = all.dim();
        origin_ = Vector<int>{all.min().x(), all.min().y(), all.min().z()}.as<double>() * side;
        extent_ = Vector<int>{count_.x(), count_.y(), count_.z()}.as<double>() * side;
        table_.assign(all.volume(), uniform(0));

        const Accessor tree = source.getConstUnsafeAccessor();
        std::vector<bool> done(table_.size());
        const auto cover = [&](const CoordBBox& voxels) {
            CoordBBox bricks = reach(voxels);
            bricks.intersect(all);
            for (const Coord& brick : bricks) {
                const Coord at = brick - all.min();
                const std::size_t entry = index(at.x(), at.y(), at.z());
                if (!done[entry]) table_[entry] = copy(tree, brick << 3);
                done[entry] = true;
            }
        };
        for (auto leaf = source.tree().cbeginLeaf(); leaf; ++leaf) {
            cover(leaf->getNodeBoundingBox());
        }
        auto tile = source.cbeginValueOn();
        for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) cover(tile.getBoundingBox());
    }

    double density(const Vec3& voxel) const override {
        const Vec3 point = voxel - origin_;
        if (!within(point, extent_)) return 0;
        const auto whole = point.as<int>();
        const auto [x, y, z] = whole.as<unsigned>();
        const float* first = table_[index(x / side, y / side, z / side)]->data() +
                             offset(x % side, y % side, z % side);
        return trilinear(point - whole,
                         [&](int i, int j, int k) { return first[offset(i, j, k)]; });
    }

private:
    static constexpr int side = FloatGrid::TreeType::LeafNodeType::DIM, row = side + 1;
    static_assert(side == 1 << 3);
    using Brick = std::array<float, std::size_t{row} * row * row>;

    static unsigned offset(unsigned x, unsigned y, unsigned z) { return (x * row + y) * row + z; }
    std::size_t index(std::size_t x, std::size_t y, std::size_t z) const {
        return (x * count_.y() + y) * count_.z() + z;
    }

    const Brick* uniform(float value) {
        const auto [found, is_new] = uniform_.try_emplace(value);
        if (is_new) found->second.fill(value);
        return &found->second;
    }

    const Brick* copy(const Accessor& tree, const Coord& first) {
        const float value = active_value(tree, first);
        bool equal_tiles = true;
        for (int i = 0; i < 8 && equal_tiles; ++i) {
            const Coord next = first.offsetBy(i / 4 * side, i / 2 % 2 * side, i % 2 * side);
            equal_tiles = !tree.probeConstLeaf(next) && active_value(tree, next) == value;
        }
        if (equal_tiles) return uniform(value);

        Brick brick;
        for (const Coord& at : CoordBBox(Coord(0), Coord(side))) {
            brick[offset(at.x(), at.y(), at.z())] = active_value(tree, first + at);
        }
        if (std::ranges::all_of(brick, [&](float v) { return v == value; })) return uniform(value);
        return &varied_.emplace_back(brick);
    }

    Vec3 origin_, extent_;
    Coord count_;
    std::vector<const Brick*> table_;
    std::deque<Brick> varied_;
    std::map<float, Brick> uniform_;
};

// For voxels so far apart that a table of bricks would not fit in memory.
class TreeGrid final : public Grid {
public:
    explicit TreeGrid(FloatGrid::ConstPtr source) : source_(std::move(source)) {}

    double density(const Vec3& voxel) const override {
        const Vec3 extent = Vector<int>{cells[0], cells[1], cells[2]} * cell_size;
        if (!within(voxel - corner, extent)) return 0;
        const Accessor tree = source_->getConstUnsafeAccessor();
        const Coord first = Coord::floor(openvdb::Vec3d(voxel.x, voxel.y, voxel.z));
        return trilinear(
            voxel - Vector<int>{first.x(), first.y(), first.z()},
            [&](int i, int j, int k) { return active_value(tree, first.offsetBy(i, j, k)); });
    }

private:
    FloatGrid::ConstPtr source_;
};

// Through a stream, because OpenVDB's own file reader goes on past the end of a truncated file.
openvdb::GridPtrVec read_grids(const std::string& file) {
    openvdb::initialize();
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw Error("{}", std::generic_category().message(errno));
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    try {
        return *openvdb::io::Stream(stream, /*delayLoad=*/false).getGrids();
    } catch (const std::exception& error) {
        if (stream.eof()) throw Error("truncated: it ends within a grid or its header");
        throw Error("damaged or of another format: {}", error.what());
    }
}

FloatGrid::ConstPtr choose(const openvdb::GridPtrVec& grids, const std::string& name) {
    const std::string wanted = name.empty() ? "density" : name;
    std::vector<std::string> names, others;
    FloatGrid::ConstPtr chosen, last;
    for (const auto& any : grids) {
        if (const auto grid = openvdb::gridConstPtrCast<FloatGrid>(any)) {
            names.push_back(grid->getName());
            last = grid;
            if (names.back() == wanted) chosen = grid;
        } else if (!name.empty() && any->getName() == name) {
            throw Error("its grid \"{}\" holds {}, not float", name, any->valueType());
        } else {
            others.push_back(fmt::format("\"{}\" of {}", any->getName(), any->valueType()));
        }
    }
    if (names.empty()) {
        throw Error("it has no float grid{}", others.empty() ? "" : ", only " + join(others));
    }
    if (name.empty() && names.size() == 1) return last;
    if (!chosen && name.empty()) {
        throw Error("it has several grids, and none is \"density\"; give a name (valid: {})",
                    join(names));
    }
    if (!chosen) throw Error("it has no grid \"{}\"{}", name, suggest(name, names));
    if (std::ranges::count(names, wanted) > 1) throw Error("it has several grids \"{}\"", wanted);
    return chosen;
}

Affine placement_of(const FloatGrid& grid) {
    if (!grid.transform().isLinear()) {
        throw Error("the transform of its grid \"{}\" is a {}, which is not affine; resample it",
                    grid.getName(), grid.transform().mapType());
    }
    // OpenVDB multiplies row vectors.
    const openvdb::Mat4d m = grid.transform().baseMap()->getAffineMap()->getMat4();
    const auto row = [&](int i) { return Vec3{m(i, 0), m(i, 1), m(i, 2)}; };
    return {{row(0), row(1), row(2)}, row(3)};
}

// Checks every active value, and gives the grid its bounds and its digest.
void survey(Grid& grid, const FloatGrid& source, const CoordBBox& active) {
    const auto wide = [](const Coord& c) { return Voxel{c.x(), c.y(), c.z()}; };
    CellBounds bounds(grid, wide(active.min()), wide(active.max()));
    struct Cube {
        Coord low;
        int side;
        float value;
    };
    std::vector<Cube> batch;
    const auto digest_batch = [&] {
        grid.digest = digest(grid.digest + digest(batch.data(), batch.size() * sizeof(Cube)));
        batch.clear();
    };
    for (auto at = source.cbeginValueOn(); at; ++at) {
        const auto& [low, side, value] = batch.emplace_back(
            Cube{at.getCoord(), at.isVoxelValue() ? 1 : at.getBoundingBox().dim().x(), *at});
        if (value < 0 || !std::isfinite(value)) {
            throw Error(
                "its grid \"{}\" is {} at voxel [{}, {}, {}]; a density must be finite and not "
                "negative",
                source.getName(), value, low.x(), low.y(), low.z());
        }
        bounds.add(wide(low), side, value);
        if (batch.size() == 4096) digest_batch();
    }
    digest_batch();
    bounds.finish();
}

class Vdb final : public Format {
public:
    std::unique_ptr<Grid> read_grid(const std::string& file,
                                    const std::string& name) const override {
        const FloatGrid::ConstPtr source = choose(read_grids(file), name);
        if (source->getGridClass() == openvdb::GRID_LEVEL_SET) {
            throw Error("its grid \"{}\" is a level set, not a density; convert it to a fog volume",
                        source->getName());
        }
        const Affine placement = placement_of(*source);
        CoordBBox active = source->evalActiveVoxelBoundingBox();
        // An empty grid still gets cells, so that it is no special case for those who walk them.
        if (active.empty()) active = {Coord(0), Coord(0)};
        if (!CoordBBox(Coord(-(1 << 29)), Coord(1 << 29)).isInside(active)) {
            throw Error("its grid \"{}\" has voxels beyond index 2^29", source->getName());
        }

        std::unique_ptr<Grid> grid;
        if (BrickGrid::fits(active)) {
            grid = std::make_unique<BrickGrid>(*source, active);
        } else {
            grid = std::make_unique<TreeGrid>(source);
        }
        grid->placement = placement;
        grid->digest = digest(&placement, sizeof placement);
        survey(*grid, *source, active);
        return grid;
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Vdb, "vdb", "OpenVDB: a float grid, as the density of a medium.")
