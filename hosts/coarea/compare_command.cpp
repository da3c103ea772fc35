#include "coarea/commands.hpp"
#include "coarea/comparison.hpp"
#include "coarea/render_options.hpp"
#include "common/split.hpp"

namespace coarea {

int compare_command(const Words& words) {
    const Arguments arguments(
        words, "coarea compare SCENE A B [OPTION...]\nDivides integrator A's film by B's.",
        with_render_options(with_ratio_options(
            {{"split", "", "Also divide each class of paths and each scattering order."},
             {"out", "DIR", "Write the films, pictures and result here."},
             {"json", "", "Print the result as JSON."}})));
    const Words& operands = arguments.operands(3, 3);
    const auto film = [](const std::string& word) {
        return Node::map({{"integrator", text_or_map(word, "the integrator")}});
    };
    Node yaml = comparison(arguments, film(operands[1]), film(operands[2]));
    yaml.set("scene", text_or_map(operands[0], "the scene"));
    const RunOptions options = read_render_options(arguments);
    const bool as_json = arguments.has("json");

    Registry registry = Registry::standard();
    Workers workers(read_threads(arguments));
    Node json;
    const auto results =
        Experiment(yaml, options, registry, workers).run([&](const GateResult& result) {
            json = result.json();
            if (!as_json) fmt::print("{}", result.text());
        });
    if (arguments.has("split")) {
        const Node& parts = json.set("split", split(yaml, options, registry, workers));
        if (!as_json) fmt::print("{}", split_text(parts));
    }
    if (as_json) fmt::print("{}\n", to_json(json, 2));
    return exit_status(worst(results));
}

}  // namespace coarea
