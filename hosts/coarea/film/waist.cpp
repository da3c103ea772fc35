#include <coarea/kit/measures.hpp>
#include <coarea/kit/pixels.hpp>

#include "coarea/film/jobs.hpp"
#include "common/merge.hpp"

namespace coarea {
namespace {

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
    const WaistRows rows = waist_rows(guide, region, guide_file);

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
        line, guide_file, 100 * (1 - WaistRows::share));
    call.report(Node::map({{"rule", rule},
                           {"region", to_node(window)},
                           {line, rows.brightest},
                           {line + "s", Node::list({rows.first, rows.last})},
                           {"films", films}}));
    return 0;
}

}  // namespace coarea
