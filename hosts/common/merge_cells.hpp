// The tiles and regions of films that are being joined.
#pragma once

#include <coarea/film.hpp>

namespace coarea {

// Makes a bare film a full film of one replica.
void make_full(Film& film);

// Leaves a full film with these regions, stored or measured on its groups; or as it is, if none.
void select_regions(Film& film, const std::vector<Region>& regions);

// Call it before appending the passes. A region stays if both films have it for every replica.
void append_cells(Film& total, const Film& film);

}  // namespace coarea
