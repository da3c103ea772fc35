#include <coarea/kit/pixels.hpp>

#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "common/merge.hpp"
#include "common/merge_metadata.hpp"
#include "common/noise.hpp"

namespace coarea {

int film_error(const Words& words) {
    Invocation call(words,
                    "coarea film error FILE... --reference FILE [OPTION...]\n"
                    "Measures the error of the mean of the files.",
                    {{"reference", "FILE", "The truth, or independent runs of it.", true},
                     {"same-integral", "", "Go on although the fingerprints differ."}},
                    "A map of the error in luminance: a .png, or a film file for its values.");
    const auto files = call.files();
    Invocation::Files references;
    for (const Node& pattern : call.arguments().all("reference")) {
        std::ranges::move(call.matching(pattern), std::back_inserter(references));
    }
    if (references.empty()) throw Error("film error needs --reference FILE");
    const NoisyFilm film = read_with_noise(call.registry(), files);
    const NoisyFilm reference = read_with_noise(call.registry(), references);
    const Image &image = film.film.mean, &truth = reference.film.mean;
    require_same_size(files[0], image.bounds(), references[0], truth.bounds());
    if (!call.arguments().has("same-integral")) {
        require_same_integral(files[0], film.film.metadata, references[0], reference.film.metadata);
    }
    const Node *seed = film.film.metadata.find("seed"), *its = reference.film.metadata.find("seed");
    if (seed && its && seed->text() == its->text()) {
        fmt::print(stderr, "{} and {} share the seed {}, so the error may read too low\n", files[0],
                   references[0], seed->text());
    }
    if (const auto file = call.output()) {
        write_map(call.registry(), *file, image.bounds(), [&](std::size_t i) {
            return luminance(image.pixels[i].as<double>() - truth.pixels[i]);
        });
    }
    call.report(error_of(film, reference));
    return 0;
}

}  // namespace coarea
