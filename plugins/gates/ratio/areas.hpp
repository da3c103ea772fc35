// The places where two films are compared: the frame, the tiles, and the user's regions.
#pragma once

#include <coarea/kit/intervals.hpp>

namespace coarea {

struct Area {
    enum class Kind : std::uint8_t { frame, tile, region };

    Kind kind;
    Region region;
    double tolerance;
};

struct Tolerances {
    double frame, tile;
};

// `regions` maps names to {rect: [x, y, width, height]}, {pixel: [x, y]} or {mask: FILE}.
std::vector<Area> areas_of(const Rect& frame, const Node& regions, const Tolerances& tolerances,
                           Bench& bench);

// One claim per area and channel. Channels that are black in both films have none.
// `dark` is the fraction of the frame's mean below which a tolerance is absolute.
struct Comparison {
    Comparison(const Film& of, const Film& over, const std::vector<Area>& areas, double dark);

    struct Place {
        const Area* area;
        int channel;
    };
    std::vector<Claim> claims;
    std::vector<Place> places;  // of the claims
    Claim overall;              // the frame's mean over the channels
};

}  // namespace coarea
