#include "coarea/film/noise.hpp"

#include "common/files.hpp"
#include "common/merge.hpp"

namespace coarea {

// For n independent means x of w passes each, whose weighted mean is m, the variance of m is
// estimated without bias by sum(w (x - m)^2) / ((n - 1) sum(w)).
NoisyFilm read_with_noise(Registry& registry, const std::vector<std::string>& files) {
    NoisyFilm noisy{merge_films(registry, files)};
    const Film& film = noisy.film;
    if (film.groups.size() < 2) return noisy;

    // Merging folds the files into four groups. Read again, each file gives its own.
    const bool again = files.size() > 1 && film.passes.size() > film.groups.size();
    noisy.variance.resize(film.mean.pixels.size());
    const auto add_groups = [&](const Film& part) {
        for (std::size_t g = 0; g < part.groups.size(); ++g, ++noisy.images) {
            const double share = static_cast<double>(part.group_passes(g)) / film.total_passes();
            for (std::size_t i = 0; i < noisy.variance.size(); ++i) {
                const Rgb deviation = part.groups[g].pixels[i].as<double>() - film.mean.pixels[i];
                noisy.variance[i] += deviation * deviation * share;
            }
        }
    };
    if (!again) add_groups(film);
    noisy.film.groups.clear();
    auto passes = film.passes.begin();
    for (std::size_t i = 0; again && i < files.size(); ++i) {
        Film part = read_film(registry, files[i]);
        if (part.groups.empty()) part.groups.push_back(std::move(part.mean));
        for (std::int64_t& count : part.passes) count = *passes++;
        add_groups(part);
    }
    for (Rgb& variance : noisy.variance) variance *= 1 / static_cast<double>(noisy.images - 1);
    return noisy;
}

}  // namespace coarea
