#include "coarea/comparison.hpp"
#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "common/experiment.hpp"

namespace coarea {

int film_ratio(const Words& words) {
    Invocation call(words,
                    "coarea film ratio A B [OPTION...]\n"
                    "Divides film A by B. For several runs on a side, quote a pattern: 'a-*.pfm'.",
                    with_ratio_options({}), "A .png of the ratio.");
    const Arguments& arguments = call.arguments();
    const Words& sides = arguments.operands(2, 2);
    if (call.output()) require_png(*call.output());
    const auto film = [&](const std::string& pattern) {
        return Node::map({{"files", Node::list_of(call.matching(pattern))}});
    };
    const Node yaml = comparison(arguments, film(sides[0]), film(sides[1]));

    Workers workers(0);
    const Experiment experiment(yaml, {}, call.registry(), workers);
    const auto results = experiment.run([&](const GateResult& result) {
        call.report(result.json(), result.text());
        if (!call.output()) return;
        const auto picture = result.outcome.pictures.find("ratio");
        if (picture == result.outcome.pictures.end()) {
            fmt::print(stderr, "{}: not written: the gate drew no picture\n", *call.output());
        } else {
            write_picture(call.registry(), picture->second, *call.output());
        }
    });
    return exit_status(worst(results));
}

}  // namespace coarea
