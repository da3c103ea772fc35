// Ear clipping. Assimp's covers the notches of an outline that has corners in a straight line, as
// floor plans do.
#pragma once

#include <coarea/assets.hpp>

#include <span>

namespace coarea {

class PolygonCutter {
public:
    // Adds the triangles of a polygon over the mesh's positions, wound as it is. It may be concave.
    void cut(std::span<const std::uint32_t> polygon, Triangles& mesh);
    // Says on standard error if any crossed itself, and so had no right answer.
    void report(const std::string& file) const;

private:
    struct Corner {
        double x, y;
        std::size_t before, after;
        bool clipped = false;

        bool at(const Corner& other) const { return x == other.x && y == other.y; }
    };

    void flatten(std::span<const std::uint32_t> polygon, const std::vector<Vec3f>& positions);
    double turn(std::size_t a, std::size_t b, std::size_t c) const;
    bool is_ear(std::size_t b) const;

    std::vector<Corner> corners_;        // counter-clockwise
    std::vector<std::size_t> blockers_;  // those that are not convex
    std::size_t crossed_ = 0;
};

}  // namespace coarea
