#include <coarea/kit/measures.hpp>

#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "common/merge.hpp"

namespace coarea {

int film_diff(const Words& words) {
    Invocation call(words, "coarea film diff A B [OPTION...]\nDescribes A minus B.", {},
                    "A map of the differences: a .png, or a film file for their values.");
    const Words& sides = call.arguments().operands(2, 2);
    const auto mean_of = [&](const std::string& pattern) {
        const auto files = call.matching(pattern);
        return (files.size() == 1 ? call.read(files[0]) : merge_films(call.registry(), files)).mean;
    };
    const Image a = mean_of(sides[0]), b = mean_of(sides[1]);
    require_same_size(sides[0], a.bounds(), sides[1], b.bounds());
    if (const auto file = call.output()) {
        write_map(call.registry(), *file, a.bounds(),
                  [&](std::size_t i) { return move_between(a.pixels[i], b.pixels[i]); });
    }
    call.report(diff_of(a, b));
    return 0;
}

}  // namespace coarea
