#pragma once

#include <coarea/film.hpp>
#include <coarea/registry.hpp>

namespace coarea {

// One film from several files of the same integral. Each bare film counts as one replica, and
// each full film brings its own. `regions` are kept where the files hold enough to give them.
Film merge_films(Registry& registry, const std::vector<std::string>& files,
                 const std::vector<Region>& regions = {});

}  // namespace coarea
