#include "coarea/film/jobs.hpp"
#include "coarea/film/maps.hpp"
#include "common/experiment.hpp"

namespace coarea {

int film_ratio(const Words& words) {
    Invocation call(words,
                    "coarea film ratio A B [OPTION...]\n"
                    "Divides film A by B. For several runs on a side, quote a pattern: 'a-*.pfm'.",
                    {{"tolerance", "T", "Of the whole frame's ratio. Default 0.0025."},
                     {"gate", "YAML", "Other parameters of the ratio gate, as a map."},
                     {"same-integral", "", "Divide although the fingerprints differ."}},
                    "A .png of the ratio.");
    const Arguments& arguments = call.arguments();
    const Words& sides = arguments.operands(2, 2);
    if (call.output()) require_png(*call.output());
    Node gate = arguments.has("gate") ? parse_yaml(arguments.get("gate").text(), "--gate") : Node();
    gate.set("gate", "ratio");
    gate.set("of", "a");
    gate.set("over", "b");
    if (arguments.has("tolerance")) gate.set("tolerance", arguments.get("tolerance"));
    if (arguments.has("same-integral")) gate.set("same_integral", true);
    const auto film = [&](const std::string& pattern) {
        return Node::map({{"files", Node::list_of(call.matching(pattern))}});
    };
    const Node yaml =
        Node::map({{"films", Node::map({{"a", film(sides[0])}, {"b", film(sides[1])}})},
                   {"gates", Node::list({gate})}});

    Workers workers(1);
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
