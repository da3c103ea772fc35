#include <coarea/kit/measures.hpp>
#include <coarea/kit/pixels.hpp>
#include <coarea/kit/tails.hpp>

namespace coarea {
namespace {

struct Peak {
    int x = 0;
    double level = 0;  // 0 if the row is black
};

Peak row_peak(const Image& image, const Rect& region, int y) {
    Peak peak{region.x};
    for (int x = region.x; x < region.x + region.width; ++x) {
        const double level = luminance(image.at(x, y));
        if (std::isfinite(level) && level > peak.level) peak = {x, level};
    }
    return peak;
}

// Where the row first falls to half its peak, going by `step`; undefined if it never does.
double half_crossing(const Image& image, int y, Peak peak, int step) {
    double before = peak.level;
    for (int x = peak.x + step; x >= 0 && x < image.width && peak.level > 0; x += step) {
        const double level = luminance(image.at(x, y));
        if (!std::isfinite(level)) break;
        if (level <= peak.level / 2) return x - step * (peak.level / 2 - level) / (before - level);
        before = level;
    }
    return undefined;
}

Node median_and_range(std::vector<float> values) {
    // Of an even number of rows, the mean of the middle two.
    const double median = (quantile(values, 0.5 - 1e-9) + quantile(values, 0.5 + 1e-9)) / 2;
    return Node::map(
        {{"median", median}, {"min", quantile(values, 0)}, {"max", quantile(values, 1)}});
}

}  // namespace

WaistRows waist_rows(const Image& guide, const Rect& region, const std::string& file) {
    std::vector<double> levels(region.height);
    for (int i = 0; i < region.height; ++i) levels[i] = row_peak(guide, region, region.y + i).level;
    const int top = static_cast<int>(std::ranges::max_element(levels) - levels.begin());
    if (levels[top] == 0) throw Error("{}: it has no lit pixel in the region, so no waist", file);
    int first = top, last = top;
    while (first > 0 && levels[first - 1] >= WaistRows::share * levels[top]) --first;
    while (last + 1 < region.height && levels[last + 1] >= WaistRows::share * levels[top]) ++last;
    return {region.y + first, region.y + top, region.y + last};
}

Node waist_of(const std::string& file, const Image& image, const Rect& region, WaistRows rows) {
    std::vector<float> peaks, widths;
    for (int y = rows.first; y <= rows.last; ++y) {
        const Peak peak = row_peak(image, region, y);
        peaks.push_back(peak.level);
        const double width = half_crossing(image, y, peak, 1) - half_crossing(image, y, peak, -1);
        if (!std::isnan(width)) widths.push_back(width);
    }
    const auto finite = std::ranges::count_if(image.pixels, is_finite);
    return Node::map({{"file", file},
                      {"peak", median_and_range(peaks)},
                      {"fwhm", median_and_range(widths)},
                      {"without_width", peaks.size() - widths.size()},
                      {"non_finite", image.bounds().area() - finite}});
}

}  // namespace coarea
