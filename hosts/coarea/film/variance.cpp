#include <coarea/kit/tails.hpp>

#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "coarea/film/noise.hpp"
#include "coarea/film/pixels.hpp"

namespace coarea {
namespace {

// Summed over the channels, above and below. 0 for a black pixel.
double relative_variance(const NoisyFilm& noisy, std::size_t i) {
    const Rgb mean = noisy.film.mean.pixels[i].as<double>();
    const double scale = (mean * mean).sum();
    return scale == 0 ? 0 : noisy.variance[i].sum() / scale;
}

Node tail_of(std::vector<float> values) {
    const double index = hill_index(values);
    const auto [top_share, max_over_median] = concentration(std::move(values));
    return Node::map(
        {{"top_share", top_share}, {"max_over_median", max_over_median}, {"hill_index", index}});
}

Node variance_of(const NoisyFilm& noisy) {
    const Film& film = noisy.film;
    const std::size_t area = film.mean.pixels.size();
    std::vector<float> levels, variances;
    levels.reserve(area);
    variances.reserve(area);
    double sum = 0;
    std::int64_t non_finite = 0;
    for (std::size_t i = 0; i < area; ++i) {
        const Rgbf& pixel = film.mean.pixels[i];
        non_finite += !is_finite(pixel);
        if (!is_finite(pixel) || is_black(pixel)) continue;
        sum += relative_variance(noisy, i);
        levels.push_back(static_cast<float>(luminance(pixel)));
        variances.push_back(static_cast<float>(noisy.variance[i].mean()));
    }
    const auto lit = static_cast<double>(levels.size());
    const bool counted = film.metadata.find("passes") != nullptr;
    return Node::map(
        {{"replicas", film.passes.size()},
         {"images", noisy.images},
         {"relative_variance", sum / lit},
         {"relative_variance_per_pass", counted ? Node(sum / lit * film.total_passes()) : Node()},
         {"coverage", lit / static_cast<double>(area)},
         {"pixels", tail_of(std::move(levels))},
         {"variances", Node::map({{"top_share", concentration(std::move(variances)).top_share}})},
         {"weights", Node::map({{"hill_index", hill_index(film.largest_weights)}})},
         {"non_finite", non_finite}});
}

}  // namespace

int film_variance(const Words& words) {
    Invocation call(words,
                    "coarea film variance FILE... [OPTION...]\n"
                    "Measures noise, from one film's replicas or from several runs.",
                    {}, "A map of the relative variance: a .png, or a film file for its values.");
    const auto files = call.files();
    const NoisyFilm noisy = read_with_noise(call.registry(), files);
    if (noisy.variance.empty()) {
        throw Error("{}: it has one replica, which shows no variance; give a full EXR or more runs",
                    files[0]);
    }
    if (const auto file = call.output()) {
        write_map(call.registry(), *file, noisy.film.mean.bounds(),
                  [&](std::size_t i) { return relative_variance(noisy, i); });
    }
    call.report(variance_of(noisy));
    return 0;
}

}  // namespace coarea
