#include <coarea/kit/tails.hpp>

#include "coarea/film/jobs.hpp"
#include "coarea/film/pixels.hpp"
#include "common/merge.hpp"

namespace coarea {
namespace {

constexpr double row_share = 0.9;  // of the peak, that an adjoining row must reach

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

struct Rows {
    int first, brightest, last;
};

Rows waist_rows(const Image& guide, const Rect& region, const std::string& file) {
    std::vector<double> levels(region.height);
    for (int i = 0; i < region.height; ++i) levels[i] = row_peak(guide, region, region.y + i).level;
    const int top = static_cast<int>(std::ranges::max_element(levels) - levels.begin());
    if (levels[top] == 0) throw Error("{}: it has no lit pixel in the region, so no waist", file);
    int first = top, last = top;
    while (first > 0 && levels[first - 1] >= row_share * levels[top]) --first;
    while (last + 1 < region.height && levels[last + 1] >= row_share * levels[top]) ++last;
    return {region.y + first, region.y + top, region.y + last};
}

Node median_and_range(std::vector<float> values) {
    // Of an even number of rows, the mean of the middle two.
    const double median = (quantile(values, 0.5 - 1e-9) + quantile(values, 0.5 + 1e-9)) / 2;
    return Node::map(
        {{"median", median}, {"min", quantile(values, 0)}, {"max", quantile(values, 1)}});
}

Node waist_of(const std::string& file, const Image& image, const Rect& region, Rows rows) {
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

Image transposed(const Image& image) {
    Image turned = Image::black(image.height, image.width);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) turned.at(y, x) = image.at(x, y);
    }
    return turned;
}

}  // namespace

int film_waist(const Words& words) {
    Invocation call(words,
                    "coarea film waist FILE... [OPTION...]\n"
                    "Measures a caustic in each film, on rows that the second film chooses.",
                    {{"region", "X,Y,W,H", "Look for peaks only here."},
                     {"columns", "", "Take columns for rows: for a caustic that runs sideways."}});
    const bool columns = call.arguments().has("columns");
    const auto files = call.files();
    const std::string& guide_file = files[files.size() > 1 ? 1 : 0];
    Image guide = call.read(guide_file).mean;
    const Rect frame = guide.bounds(), window = call.window("region", guide);
    const Rect region = columns ? Rect{window.y, window.x, window.height, window.width} : window;
    if (columns) guide = transposed(guide);
    const Rows rows = waist_rows(guide, region, guide_file);

    Node films = Node::list();
    for (const std::string& file : files) {
        Image other;
        if (file != guide_file) {
            other = call.read(file).mean;
            require_same_size(file, other.bounds(), guide_file, frame);
            if (columns) other = transposed(other);
        }
        films.push(waist_of(file, file == guide_file ? guide : other, region, rows));
    }
    const std::string line = columns ? "column" : "row";
    const std::string rule = fmt::format(
        "the {0} where the luminance of {1} peaks in the region, and the adjoining {0}s within "
        "{2:.0f}% of that peak; half-maximum crossings interpolated on both sides, in pixels; the "
        "median over those {0}s, with the range",
        line, guide_file, 100 * (1 - row_share));
    call.report(Node::map({{"rule", rule},
                           {"region", to_node(window)},
                           {line, rows.brightest},
                           {line + "s", Node::list({rows.first, rows.last})},
                           {"films", films}}));
    return 0;
}

}  // namespace coarea
