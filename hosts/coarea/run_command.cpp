#include <cstdio>
#include <filesystem>
#include <set>

#include "coarea/commands.hpp"
#include "coarea/render_options.hpp"

namespace coarea {

int run_command(const Words& words) {
    const Arguments arguments(
        words, "coarea run EXPERIMENT... [OPTION...]",
        with_render_options(
            {{"out", "DIR", "Write films, pictures and results here."},
             {"json", "", "Print the results as JSON."},
             {"same-integral", "", "Divide films although their fingerprints differ."},
             {"pin", "", "Record the hashes that identity gates will expect."}}));
    const Words& files = arguments.operands(1, words.size());
    RunOptions options = read_render_options(arguments);
    options.pin = arguments.has("pin");
    options.same_integral = arguments.has("same-integral");
    Registry registry = Registry::standard();
    Workers workers(read_threads(arguments));

    std::vector<Experiment> experiments;
    std::set<std::string> folders;
    for (const std::string& file : files) {
        RunOptions own = options;
        if (!own.out.empty() && files.size() > 1) {
            own.out += "/" + std::filesystem::path(file).stem().string();
            if (!folders.insert(own.out).second) {
                throw Error("{}: another experiment of this name also writes to {}", file, own.out);
            }
        }
        experiments.emplace_back(load_yaml(file), own, registry, workers);
    }

    const bool json = arguments.has("json");
    Node all = Node::list();
    Verdict verdict = Verdict::pass;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (!json && files.size() > 1) fmt::print("{}\n", files[i]);
        const auto results = experiments[i].run([&](const GateResult& result) {
            all.push(result.json()).set("experiment", files[i]);
            if (!json) fmt::print("{}", result.text());
            std::fflush(stdout);
        });
        verdict = std::max(verdict, worst(results));
    }
    if (json) {
        fmt::print("{}\n",
                   to_json(Node::map({{"verdict", to_string(verdict)}, {"gates", all}}), 2));
    }
    return exit_status(verdict);
}

}  // namespace coarea
