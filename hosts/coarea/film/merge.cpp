#include "common/merge.hpp"

#include "coarea/film/jobs.hpp"

namespace coarea {

int film_merge(const Words& words) {
    Invocation call(words,
                    "coarea film merge FILE... -o FILE [OPTION...]\n"
                    "Joins independent runs of one integral. Given one film, converts it.",
                    {}, "The film to write. Only an .exr keeps the error data.");
    const auto files = call.files();
    if (!call.output()) throw Error("film merge needs -o FILE, the film to write");
    const FilmOutput output(call.registry(), *call.output());
    const Film film = merge_films(call.registry(), files);
    output.write(film);
    call.report(Node::map({{"file", output.file()},
                           {"replicas", film.passes.size()},
                           {"passes", film.metadata.get("passes")}}));
    return 0;
}

}  // namespace coarea
