#include <coarea/kit/pixels.hpp>

#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "coarea/film/noise.hpp"
#include "common/merge.hpp"
#include "common/merge_metadata.hpp"

namespace coarea {
namespace {

// Sums over pixels and channels, each with a weight.
struct Squares {
    double observed = 0, variance = 0, reference_noise = 0;

    Node figures(double count, const NoisyFilm& film, const NoisyFilm& reference) const {
        const auto known = [&](const NoisyFilm& source, double sum) {
            return source.variance.empty() ? Node() : Node(sum / count);
        };
        const double error = observed - reference_noise;
        return Node::map({{"mse", error / count},
                          {"bias_squared", known(film, error - variance)},
                          {"variance", known(film, variance)},
                          {"reference_noise", known(reference, reference_noise)}});
    }
};

double finite_mean(const Image& image) {
    double sum = 0, count = 0;
    for (const Rgbf& pixel : image.pixels) {
        if (!is_finite(pixel)) continue;
        sum += pixel.as<double>().sum();
        count += 3;
    }
    return sum / count;
}

Node error_of(const NoisyFilm& film, const NoisyFilm& reference) {
    const auto &values = film.film.mean.pixels, &truths = reference.film.mean.pixels;
    // Keeps dark pixels from ruling the relative error, in any unit of radiance.
    const double floor = square(0.1 * finite_mean(reference.film.mean));
    Squares absolute, relative;
    std::size_t finite = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!is_finite(values[i]) || !is_finite(truths[i])) continue;
        ++finite;
        const Rgb truth = truths[i].as<double>(), miss = values[i] - truth;
        const auto add = [&](Squares& sums, const Rgb& weight) {
            sums.observed += (miss * miss * weight).sum();
            if (!film.variance.empty()) sums.variance += (film.variance[i] * weight).sum();
            if (!reference.variance.empty()) {
                sums.reference_noise += (reference.variance[i] * weight).sum();
            }
        };
        const Rgb scale = truth * truth + Rgb::grey(floor);
        add(absolute, Rgb::grey(1));
        add(relative, {1 / scale.r, 1 / scale.g, 1 / scale.b});
    }
    const double count = 3 * static_cast<double>(finite);
    Node figures = Node::map({{"absolute", absolute.figures(count, film, reference)},
                              {"relative", relative.figures(count, film, reference)},
                              {"non_finite", values.size() - finite}});
    if (const Node* seconds = film.film.metadata.find("seconds")) {
        const double error = figures.at("relative").at("mse").number();
        figures.set("efficiency", error > 0 ? 1 / (error * seconds->number()) : undefined);
    }
    return figures;
}

}  // namespace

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
