#include "coarea/film/noise.hpp"

#include "common/files.hpp"
#include "common/merge.hpp"

namespace coarea {

NoisyFilm read_with_noise(Registry& registry, const std::vector<std::string>& files) {
    NoisyFilm noisy{merge_films(registry, files)};
    const Film& film = noisy.film;
    if (film.groups.size() < 2) return noisy;

    // Merging folds the files into four groups. Read again, each file gives its own.
    const bool again = files.size() > 1 && film.passes.size() > film.groups.size();
    if (!again) noisy.add_groups(film);
    noisy.film.groups.clear();
    auto passes = film.passes.begin();
    for (std::size_t i = 0; again && i < files.size(); ++i) {
        Film part = read_film(registry, files[i]);
        if (part.groups.empty()) part.groups.push_back(std::move(part.mean));
        for (std::int64_t& count : part.passes) count = *passes++;
        noisy.add_groups(part);
    }
    noisy.finish();
    return noisy;
}

}  // namespace coarea
