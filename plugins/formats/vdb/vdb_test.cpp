#include <coarea/format.hpp>
#include <coarea/registry.hpp>

#include <doctest/doctest.h>
#include <openvdb/openvdb.h>
#include <unistd.h>

#include <filesystem>
#include <random>

namespace coarea {
namespace {

namespace fs = std::filesystem;
using openvdb::Coord;
using openvdb::CoordBBox;
using openvdb::FloatGrid;

FloatGrid::Ptr named(const std::string& name, float background = 0) {
    openvdb::initialize();
    auto grid = FloatGrid::create(background);
    grid->setName(name);
    return grid;
}

// Saves the grids, cuts some bytes off the end, and reads one back.
std::unique_ptr<Grid> reread(const openvdb::GridPtrVec& grids, const std::string& name = "",
                             std::size_t cut = 0) {
    const struct Scratch {
        fs::path path = fs::temp_directory_path() / fmt::format("coarea-{}.vdb", getpid());
        ~Scratch() { unlink(path.c_str()); }
    } file;
    openvdb::io::File(file.path).write(grids);
    fs::resize_file(file.path, fs::file_size(file.path) - cut);
    return Registry({FORMATS_FOLDER}).make<Format>("vdb")->read_grid(file.path, name);
}

std::string refusal(const openvdb::GridPtrVec& grids, const std::string& name = "",
                    std::size_t cut = 0) {
    try {
        reread(grids, name, cut);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

// Tiles, voxels on both sides of the origin, and inactive values that must not count.
FloatGrid::Ptr cloud() {
    auto grid = named("density", 7);
    grid->fill({{-16, -8, 0}, {17, 9, 16}}, 0.5F);
    std::mt19937 random(1);
    for (const Coord& at : CoordBBox({3, -13, -9}, {22, 2, 5})) {
        grid->tree().setValue(at, static_cast<float>(random() % 1024) / 256);
        if (random() % 9 == 0) grid->tree().setValueOff(at, 9);
    }
    return grid;
}

float value_at(const FloatGrid& grid, const Coord& at) {
    return grid.tree().isValueOn(at) ? grid.tree().getValue(at) : 0;
}

Grid::Bounds bounds_at(const Grid& grid, const Vec3& point) {
    const Vec3 at = (point - grid.corner) * (1 / grid.cell_size);
    const auto [x, y, z] = at.as<int>();
    const auto [nx, ny, nz] = grid.cells;
    if (min(at.x, min(at.y, at.z)) < 0 || x >= nx || y >= ny || z >= nz) return {0, 0};
    return grid.bounds[(z * ny + y) * nx + x];
}

TEST_CASE("the density is the sum of a tent on each active voxel, and stays within its bounds") {
    const auto source = cloud();
    SUBCASE("floats") {}
    SUBCASE("half floats") { source->setSaveFloatAsHalf(true); }
    SUBCASE("far apart") { source->tree().setValue({90000, -70000, 50000}, 1); }
    const auto grid = reread({source});
    CHECK(grid->bounds.size() <= 128 * 128 * 128);

    std::mt19937 random(2);
    std::uniform_real_distribution<double> place(-25, 25);
    int wrong = 0, unbounded = 0, lit = 0;
    for (int i = 0; i < 20000; ++i) {
        const Vec3 p{place(random), place(random), place(random)};
        const Coord first = Coord::floor(openvdb::Vec3d(p.x, p.y, p.z));
        double expected = 0;
        for (const Coord& at : CoordBBox(first, first.offsetBy(1))) {
            expected += value_at(*source, at) * (1 - abs(p.x - at.x())) * (1 - abs(p.y - at.y())) *
                        (1 - abs(p.z - at.z()));
        }
        const double density = grid->density(p);
        const auto [least, most] = bounds_at(*grid, p);
        wrong += int{abs(density - expected) > 1e-12};
        unbounded += int{density < least || density > most};
        lit += int{density > 0};
    }
    CHECK(wrong == 0);
    CHECK(unbounded == 0);
    CHECK(lit > 2000);
}

TEST_CASE("each cell's bounds are attained") {
    const auto source = cloud();
    const auto grid = reread({source});
    const auto size = static_cast<int>(grid->cell_size);
    const auto [x, y, z] = grid->corner.as<int>();
    int loose = 0, filled = 0;
    for (const Coord& cell : CoordBBox(Coord(0), Coord(grid->cells.data()).offsetBy(-1))) {
        const Coord low(x + cell.x() * size, y + cell.y() * size, z + cell.z() * size);
        double least = infinity, most = 0;
        for (const Coord& at : CoordBBox(low, low.offsetBy(size))) {
            least = min(least, value_at(*source, at));
            most = max(most, value_at(*source, at));
        }
        const auto bounds = bounds_at(*grid, {low.x() + 0.5, low.y() + 0.5, low.z() + 0.5});
        loose += int{bounds.least != least || bounds.most != most};
        filled += int{least > 0};
    }
    CHECK(loose == 0);
    CHECK(filled > 0);
}

TEST_CASE("an empty grid is 0") {
    const auto grid = reread({named("density")});
    CHECK(grid->density({0.1, 0.2, 0.3}) == 0);
    for (const auto& bounds : grid->bounds) CHECK(bounds.most == 0);
}

TEST_CASE("the placement is the file's transform, and the digest follows it and the values") {
    const auto source = cloud();
    const std::string plain = reread({source})->digest;
    CHECK(reread({source})->digest == plain);
    source->tree().setValue({0, 0, 1}, 0.25F);
    const std::string changed = reread({source})->digest;
    CHECK(changed != plain);

    source->transform().postScale(openvdb::Vec3d(1, 2, -3));
    source->transform().postRotate(0.4, openvdb::math::Y_AXIS);
    source->transform().postTranslate({4, 5, 6});
    const auto grid = reread({source});
    const auto expected = source->indexToWorld(openvdb::Vec3d(7, -2, 3));
    const Vec3 placed = grid->placement.point({7, -2, 3});
    CHECK(length(placed - Vec3{expected.x(), expected.y(), expected.z()}) < 1e-12);
    CHECK(grid->digest != changed);
}

TEST_CASE("a grid is chosen by its name") {
    const auto heat = named("heat");
    heat->tree().setValue({0, 0, 1}, 3);
    CHECK(reread({heat, openvdb::Vec3SGrid::create()})->density({0, 0, 1}) == 3);
    CHECK(reread({heat, cloud()})->density({0, 0, 1}) == 0.5);
    CHECK(reread({heat, cloud()}, "heat")->density({0, 0, 1}) == 3);
    CHECK(has(refusal({heat, cloud()}, "smoke"), "(valid: heat, density)"));
    CHECK(has(refusal({heat, named("soot")}), "give a name (valid: heat, soot)"));
    CHECK(has(refusal({openvdb::Vec3SGrid::create()}), "no float grid"));
}

TEST_CASE("what is no density is refused") {
    const auto source = cloud();
    for (const std::size_t cut : {1, 100, 5000})
        CHECK(has(refusal({source}, "", cut), "truncated"));
    source->tree().setValue({1, 2, 3}, -1);
    CHECK(has(refusal({source}), "is -1 at voxel [1, 2, 3]"));
    source->tree().setValue({1, 2, 3}, std::numeric_limits<float>::infinity());
    CHECK(has(refusal({source}), "is inf at voxel [1, 2, 3]"));
    source->setTransform(
        openvdb::math::Transform::createFrustumTransform({{0, 0, 0}, {9, 9, 9}}, 0.5, 2));
    CHECK(has(refusal({source}), "NonlinearFrustumMap"));
    source->setGridClass(openvdb::GRID_LEVEL_SET);
    CHECK(has(refusal({source}), "level set"));
}

}  // namespace
}  // namespace coarea
