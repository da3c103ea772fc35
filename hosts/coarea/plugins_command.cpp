#include <coarea/integrator.hpp>
#include <coarea/registry.hpp>

#include "coarea/arguments.hpp"
#include "coarea/commands.hpp"

namespace coarea {
namespace {

Node describe(Registry& registry, const std::string& name) {
    const auto plugin = registry.blank(name);
    Node description = plugin->describe();
    const std::string kind = registry.kind_of(plugin->name());
    description.set("kind", kind);
    if (kind == Integrator::kind) {
        const Coverage coverage = static_cast<const Integrator&>(*plugin).covers();
        description.set("covers", coverage.paths);
        description.set("bias", to_string(coverage.bias));
        description.set("features", Node::list_of(coverage.features));
    }
    return description;
}

std::string words_of(const Node& list) {
    Words words;
    for (const Node& item : list.items()) words.push_back(item.text());
    return join(words);
}

void print_manual(const Node& plugin) {
    const auto text = [&](const char* key) { return plugin.at(key).text(); };
    fmt::print("{} ({}): {}\n  file: {}\n", text("name"), text("kind"), text("summary"),
               text("file"));
    if (plugin.find("covers")) {
        fmt::print("  covers: {} ({})\n  supports: {}\n  built from: {}\n", text("covers"),
                   text("bias"), words_of(plugin.at("features")), words_of(plugin.at("parts")));
    }
    for (const char* group : {"parameters", "counters", "images"}) {
        if (!plugin.at(group).items().empty()) fmt::print("  {}:\n", group);
        for (const Node& item : plugin.at(group).items()) {
            const std::string form = item.find("type")
                                         ? fmt::format(" ({}; default {})", item.at("type").text(),
                                                       to_json(item.at("default")))
                                         : "";
            fmt::print("    {}{}: {}\n", item.at("name").text(), form, item.at("help").text());
        }
    }
}

}  // namespace

int plugins_command(const Words& words) {
    const Arguments arguments(words, "coarea plugins [NAME] [--json]",
                              {{"json", "", "Print JSON."}});
    const Words& chosen = arguments.operands(0, 1);
    Registry registry = Registry::standard();
    std::vector<Node> plugins;
    for (const std::string& name : chosen.empty() ? registry.names() : chosen) {
        plugins.push_back(describe(registry, name));
    }
    std::ranges::sort(plugins, {}, [](const Node& plugin) {
        return std::pair{plugin.at("kind").text(), plugin.at("name").text()};
    });

    if (arguments.has("json")) {
        fmt::print("{}\n", to_json(chosen.empty() ? Node::list(plugins) : plugins.front(), 2));
    } else if (!chosen.empty()) {
        print_manual(plugins.front());
    } else {
        for (const Node& plugin : plugins) {
            fmt::print("{:<11} {:<10} {}\n", plugin.at("kind").text(), plugin.at("name").text(),
                       plugin.at("summary").text());
        }
    }
    return 0;
}

}  // namespace coarea
