#include <coarea/kit/pixels.hpp>
#include <coarea/kit/tails.hpp>

#include "coarea/film/jobs.hpp"

namespace coarea {
namespace {

Node chroma_of(const Image& image, double dominance) {
    std::vector<float> saturations;
    saturations.reserve(image.pixels.size());
    Rgb totals;
    Color<std::int64_t> dominant;
    std::int64_t non_finite = 0;
    for (const Rgbf& pixel : image.pixels) {
        if (!is_finite(pixel)) {
            ++non_finite;
            continue;
        }
        const Rgb c = pixel.as<double>();
        totals += c;
        if (c.peak() <= 0) continue;
        saturations.push_back(1 - min(c.r, min(c.g, c.b)) / c.peak());
        dominant.r += c.r > dominance * max(0, max(c.g, c.b));
        dominant.g += c.g > dominance * max(0, max(c.r, c.b));
        dominant.b += c.b > dominance * max(0, max(c.r, c.g));
    }
    return Node::map({{"totals", to_node(totals)},
                      {"shares", to_node(totals / totals.sum())},
                      {"lit", saturations.size()},
                      {"saturation", Node::map({{"p50", quantile(saturations, 0.5)},
                                                {"p90", quantile(saturations, 0.9)},
                                                {"p99", quantile(saturations, 0.99)}})},
                      {"dominant", Node::list({dominant.r, dominant.g, dominant.b})},
                      {"non_finite", non_finite}});
}

}  // namespace

int film_chroma(const Words& words) {
    Invocation call(
        words, "coarea film chroma FILE... [OPTION...]\nDescribes each film's colour.",
        {{"dominance", "F", "A channel dominates at over F times both others. Default 1.5."}});
    const Node factor = call.arguments().get("dominance");
    const double dominance = factor.is_null() ? 1.5 : factor.number({1});
    call.report_each([&](const Film& film) { return chroma_of(film.mean, dominance); });
    return 0;
}

}  // namespace coarea
