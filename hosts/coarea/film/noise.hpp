// A film of one or more files, with the noise of each of its pixels.
#pragma once

#include <coarea/film.hpp>
#include <coarea/registry.hpp>

namespace coarea {

struct NoisyFilm {
    Film film;                  // without its groups
    std::vector<Rgb> variance;  // of each pixel's mean; empty if there is one replica
    std::size_t images = 0;     // the independent full-size images that gave the variance
};

NoisyFilm read_with_noise(Registry& registry, const std::vector<std::string>& files);

}  // namespace coarea
