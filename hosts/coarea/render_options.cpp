#include "coarea/render_options.hpp"

namespace coarea {

std::vector<Option> with_render_options(std::vector<Option> own) {
    own.insert(
        own.end(),
        {{"transport", "EXPR", "The paths to render, as in 'L S+ V E'. Default: the scene's."},
         {"passes", "N", "Passes to render; for a gate, the most that a film may have."},
         {"time", "SECONDS", "Time to render; for a gate, the most that it may take."},
         {"seed", "N", "Default 0."},
         {"threads", "N", "Default: one per processor."},
         {"replicas", "K", "Independent sequences. Default: 4 for render, 32 for gates."},
         {"set", "PATH=YAML", "Change a value of the scene, as in medium.g=0.5.", true},
         {"crop", "X,Y,W,H", "Only these pixels, with the samples of the full render."}});
    return own;
}

RunOptions read_render_options(const Arguments& arguments) {
    RunOptions options;
    for (const Node& setting : arguments.all("set")) {
        const std::string& text = setting.text();
        const auto equals = text.find('=');
        if (equals == std::string::npos || equals == 0) {
            setting.fail("\"{}\" is not of the form dot.path=value", text);
        }
        options.overrides.emplace_back(text.substr(0, equals),
                                       parse_yaml(text.substr(equals + 1), "--set " + text));
    }
    options.transport = arguments.get("transport");
    options.crop = arguments.rect("crop");
    if (arguments.has("seed")) options.seed = arguments.get("seed").integer({0});
    if (arguments.has("passes")) options.passes = arguments.get("passes").integer({1, max_passes});
    if (arguments.has("time")) options.seconds = arguments.get("time").number(seconds_range);
    if (options.passes && options.seconds) throw Error("give --passes or --time, not both");
    if (arguments.has("replicas")) {
        options.replicas = static_cast<int>(arguments.get("replicas").integer(replica_range));
    }
    if (arguments.has("out")) options.out = arguments.get("out").text();
    return options;
}

int read_threads(const Arguments& arguments) {
    if (!arguments.has("threads")) return 0;
    return static_cast<int>(arguments.get("threads").integer({1, 4096}));
}

}  // namespace coarea
