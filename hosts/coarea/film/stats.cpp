#include <coarea/kit/measures.hpp>

#include "coarea/film/jobs.hpp"

namespace coarea {

int film_stats(const Words& words) {
    Invocation call(words, "coarea film stats FILE... [OPTION...]\nDescribes each film.",
                    {{"metadata", "", "Also print what the file records about its render."}});
    call.report_each([&](const Film& film) {
        Node figures = stats_of(film);
        if (call.arguments().has("metadata")) figures.set("metadata", film.metadata);
        return figures;
    });
    return 0;
}

}  // namespace coarea
