#include <coarea/kit/measures.hpp>

#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "common/merge.hpp"

namespace coarea {

int film_diff(const Words& words) {
    Invocation call(words, "coarea film diff A B [OPTION...]\nDescribes A minus B.", {},
                    "A map of the differences: a .png, or a film file for their values.");
    const Words& sides = call.arguments().operands(2, 2);
    const Image a = merge_films(call.registry(), call.matching(sides[0])).mean;
    const Image b = merge_films(call.registry(), call.matching(sides[1])).mean;
    require_same_size(sides[0], a.bounds(), sides[1], b.bounds());
    if (const auto file = call.output()) {
        write_map(call.registry(), *file, a.bounds(),
                  [&](std::size_t i) { return move_between(a.pixels[i], b.pixels[i]); });
    }
    call.report(diff_of(a, b));
    return 0;
}

}  // namespace coarea
