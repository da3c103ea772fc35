// All of a film but its pixels and metadata, as a tree.
#pragma once

#include <coarea/film.hpp>

namespace coarea {

Node replica_data(const Film& film);

// The film's images have this size, but no pixels yet. Throws if the data is inconsistent.
Film film_from(const Node& data, int width, int height);

}  // namespace coarea
