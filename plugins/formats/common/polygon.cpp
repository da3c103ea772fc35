#include "common/polygon.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace coarea {

// Dropping a coordinate, unlike turning the polygon, keeps corners that are in line exactly so.
void PolygonCutter::flatten(std::span<const std::uint32_t> polygon,
                            const std::vector<Vec3f>& positions) {
    const std::size_t count = polygon.size();
    const auto point = [&](std::size_t i) {
        return positions[polygon[i]].as<double>() - positions[polygon[0]];
    };
    Vec3 normal;
    for (std::size_t i = 2; i < count; ++i) normal = normal + cross(point(i - 1), point(i));
    const std::array areas{normal.x, normal.y, normal.z};
    const auto axis =
        std::ranges::max_element(areas, {}, [](double a) { return abs(a); }) - areas.begin();
    corners_.clear();
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 p = point(i);
        const std::array along{p.x, p.y, p.z};
        corners_.push_back({along[(axis + 1) % 3] * (areas[axis] < 0 ? -1 : 1),
                            along[(axis + 2) % 3], (i + count - 1) % count, (i + 1) % count});
    }
    blockers_.clear();
    for (std::size_t i = 0; i < count; ++i) {
        if (turn(corners_[i].before, i, corners_[i].after) <= 0) blockers_.push_back(i);
    }
}

double PolygonCutter::turn(std::size_t a, std::size_t b, std::size_t c) const {
    const Corner &p = corners_[a], &q = corners_[b], &r = corners_[c];
    return (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
}

bool PolygonCutter::is_ear(std::size_t b) const {
    const std::size_t a = corners_[b].before, c = corners_[b].after;
    const Corner &p = corners_[a], &q = corners_[b], &r = corners_[c];
    if (p.at(q) || q.at(r) || r.at(p)) return true;
    // A corner on the ear's edge blocks it too. Corners repeat where a slit leads to a hole.
    return turn(a, b, c) > 0 && std::ranges::none_of(blockers_, [&](std::size_t i) {
               const Corner& other = corners_[i];
               return !other.clipped && !other.at(p) && !other.at(q) && !other.at(r) &&
                      turn(a, b, i) >= 0 && turn(b, c, i) >= 0 && turn(c, a, i) >= 0;
           });
}

void PolygonCutter::cut(std::span<const std::uint32_t> polygon, Triangles& mesh) {
    flatten(polygon, mesh.positions);
    double forward = 0, backward = 0;
    std::size_t b = 1, refused = 0;
    for (std::size_t left = polygon.size(); left >= 3; b = corners_[b].after) {
        // After a whole round with no ear, what is left has no area or crosses itself: fan it.
        if (left > 3 && refused < left) {
            refused = is_ear(b) ? 0 : refused + 1;
            if (refused > 0) continue;
        }
        const std::size_t a = corners_[b].before, c = corners_[b].after;
        mesh.corners.push_back({polygon[a], polygon[b], polygon[c]});
        const double area = turn(a, b, c);
        (area > 0 ? forward : backward) += abs(area);
        corners_[a].after = c;
        corners_[c].before = a;
        corners_[b].clipped = true;
        --left;
    }
    constexpr double rounding = 1e-4;
    if (backward > rounding * forward) ++crossed_;
}

void PolygonCutter::report(const std::string& file) const {
    if (crossed_ == 0) return;
    fmt::print(stderr, "{}: polygons that cross themselves give overlapping triangles; it has {}\n",
               file, crossed_);
}

}  // namespace coarea
