#include <coarea/kit/measures.hpp>
#include <coarea/kit/pixels.hpp>
#include <coarea/kit/tails.hpp>

namespace coarea {
namespace {

Node tail_of(std::vector<float> values) {
    const double index = hill_index(values);
    const auto [top_share, max_over_median] = concentration(std::move(values));
    return Node::map(
        {{"top_share", top_share}, {"max_over_median", max_over_median}, {"hill_index", index}});
}

// Which row holds the most variance, and its share.
Node noisiest_row(const std::vector<double>& rows) {
    const auto top = std::ranges::max_element(rows);
    return Node::map({{"index", top - rows.begin()},
                      {"share", *top / std::accumulate(rows.begin(), rows.end(), 0.0)}});
}

// Most runs of a skewed estimator read low.
double share_below_mean(const Film& film) {
    const std::vector<Rgb> replicas = film.frame().replicas;
    const double mean = luminance(mean_over(film.mean, {"frame", film.mean.bounds()}));
    const auto low =
        std::ranges::count_if(replicas, [&](const Rgb& r) { return luminance(r) < mean; });
    return static_cast<double>(low) / static_cast<double>(replicas.size());
}

}  // namespace

// For n independent means x of w passes each, whose weighted mean is m, the variance of m is
// estimated without bias by sum(w (x - m)^2) / ((n - 1) sum(w)).
void NoisyFilm::add_groups(const Film& part) {
    variance.resize(film.mean.pixels.size());
    for (std::size_t g = 0; g < part.groups.size(); ++g, ++images) {
        const double share = static_cast<double>(part.group_passes(g)) / film.total_passes();
        for (std::size_t i = 0; i < variance.size(); ++i) {
            const Rgb deviation = part.groups[g].pixels[i].as<double>() - film.mean.pixels[i];
            variance[i] += deviation * deviation * share;
        }
    }
}

void NoisyFilm::finish() {
    for (Rgb& sum : variance) sum *= 1 / static_cast<double>(images - 1);
}

double relative_variance(const NoisyFilm& noisy, std::size_t i) {
    const Rgb mean = noisy.film.mean.pixels[i].as<double>();
    const double scale = (mean * mean).sum();
    return scale == 0 ? 0 : noisy.variance[i].sum() / scale;
}

Node variance_of(const NoisyFilm& noisy) {
    const Film& film = noisy.film;
    const std::size_t area = film.mean.pixels.size();
    std::vector<float> levels, variances;
    levels.reserve(area);
    variances.reserve(area);
    std::vector<double> rows(film.mean.height);
    double sum = 0;
    std::int64_t non_finite = 0;
    for (std::size_t i = 0; i < area; ++i) {
        const Rgbf& pixel = film.mean.pixels[i];
        non_finite += !is_finite(pixel);
        if (!is_finite(pixel) || is_black(pixel)) continue;
        sum += relative_variance(noisy, i);
        rows[i / film.mean.width] += noisy.variance[i].mean();
        levels.push_back(static_cast<float>(luminance(pixel)));
        variances.push_back(static_cast<float>(noisy.variance[i].mean()));
    }
    const auto lit = static_cast<double>(levels.size());
    const double level = std::accumulate(levels.begin(), levels.end(), 0.0) / lit;
    const double spread = std::accumulate(rows.begin(), rows.end(), 0.0) / lit;
    const bool counted = film.metadata.find("passes") != nullptr;
    return Node::map(
        {{"replicas", film.passes.size()},
         {"images", noisy.images},
         {"relative_variance", sum / lit},
         {"relative_variance_per_pass", counted ? Node(sum / lit * film.total_passes()) : Node()},
         {"pooled_relative_variance", spread / square(level)},
         {"noisiest_row", noisiest_row(rows)},
         {"replicas_below_mean", share_below_mean(film)},
         {"coverage", lit / static_cast<double>(area)},
         {"pixels", tail_of(std::move(levels))},
         {"variances", Node::map({{"top_share", concentration(std::move(variances)).top_share}})},
         {"weights", Node::map({{"hill_index", hill_index(film.largest_weights)}})},
         {"non_finite", non_finite}});
}

}  // namespace coarea
