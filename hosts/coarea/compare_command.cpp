#include "coarea/commands.hpp"
#include "coarea/render_options.hpp"

namespace coarea {

int compare_command(const Words& words) {
    const Arguments arguments(
        words, "coarea compare SCENE A B [OPTION...]\nDivides integrator A's film by B's.",
        with_render_options({{"tolerance", "T", "Of the whole frame's ratio. Default 0.0025."},
                             {"gate", "YAML", "Other parameters of the ratio gate, as a map."},
                             {"out", "DIR", "Write the films, pictures and result here."},
                             {"json", "", "Print the result as JSON."}}));
    const Words& operands = arguments.operands(3, 3);
    Node gate = arguments.has("gate") ? parse_yaml(arguments.get("gate").text(), "--gate") : Node();
    gate.set("gate", "ratio");
    gate.set("of", "a");
    gate.set("over", "b");
    if (arguments.has("tolerance")) gate.set("tolerance", arguments.get("tolerance"));
    const auto film = [](const std::string& word) {
        return Node::map({{"integrator", text_or_map(word, "the integrator")}});
    };
    const Node yaml =
        Node::map({{"scene", text_or_map(operands[0], "the scene")},
                   {"films", Node::map({{"a", film(operands[1])}, {"b", film(operands[2])}})},
                   {"gates", Node::list({gate})}});

    Registry registry = Registry::standard();
    Workers workers(read_threads(arguments));
    const Experiment experiment(yaml, read_render_options(arguments), registry, workers);
    const auto results = experiment.run([&](const GateResult& result) {
        fmt::print("{}", arguments.has("json") ? to_json(result.json(), 2) + "\n" : result.text());
    });
    return exit_status(worst(results));
}

}  // namespace coarea
