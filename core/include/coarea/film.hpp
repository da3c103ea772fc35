// A film: the mean of a render, and the replica data from which its error bars come.
#pragma once

#include <coarea/image.hpp>
#include <coarea/node.hpp>

#include <map>

namespace coarea {

// A named set of pixels on which every replica's mean is kept.
struct Region {
    std::string name;
    Rect bounds;
    std::vector<bool> mask;  // over `bounds`, row by row; empty for all of it

    bool operator==(const Region&) const = default;
    bool contains(Pixel p) const {
        return bounds.contains(p) &&
               (mask.empty() ||
                mask[static_cast<std::size_t>(p.y - bounds.y) * bounds.width + p.x - bounds.x]);
    }
    std::int64_t area() const;
};

Rgb mean_over(const Image& image, const Region& region);

// A tile or region of a film.
struct Cell {
    std::string name;
    Rect bounds;
    std::int64_t area = 0;      // in pixels
    std::vector<Rgb> replicas;  // each replica's mean over the cell
};

// The grid depends on the film's size alone: about 8 tiles along the longer side.
std::vector<Region> tile_grid(int width, int height);

struct Film {
    static constexpr std::size_t max_groups = 4;
    static constexpr std::size_t kept_weights = 256;

    Image mean;
    // Of each replica, all above 0. A bare film (PGR, PFM) is one replica and has only `mean`.
    std::vector<std::int64_t> passes;
    // Independent full-size means: replica r belongs to group r % groups.size().
    std::vector<Image> groups;
    std::vector<Cell> tiles;  // on tile_grid()
    std::vector<Cell> regions;
    // The largest contributions of one sample to one pixel's sum (mean of R, G, B), falling.
    std::vector<float> largest_weights;
    std::map<std::string, Image> layers;  // plugins' extra images, as "plugin.name"
    Node metadata = Node::map();          // see docs/films.md

    std::int64_t total_passes() const;
    std::int64_t group_passes(std::size_t group) const;
    Cell frame() const;  // the whole film as one cell; it has no replicas if the film is bare
};

// How the integrals differ that two films' metadata describe. Both must have an `integral`.
std::vector<std::string> integral_differences(const Node& a, const Node& b);

}  // namespace coarea
