#include <coarea/kit/measures.hpp>

#include <future>

#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "common/noise.hpp"

namespace coarea {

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
    // The figures take about half as long as the map, so they are worked out beside it.
    auto figures = std::async(std::launch::async, variance_of, std::cref(noisy));
    if (const auto file = call.output()) {
        write_map(call.registry(), *file, noisy.film.mean.bounds(),
                  [&](std::size_t i) { return relative_variance(noisy, i); });
    }
    call.report(figures.get());
    return 0;
}

}  // namespace coarea
