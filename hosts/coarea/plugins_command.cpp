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

// Underscores are left alone: within a word they mean nothing, and names stay searchable.
std::string as_markdown(const std::string& text) {
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("\\`*[]<>|&~#$").find(c) != std::string_view::npos) escaped += '\\';
        escaped += c == '\n' ? ' ' : c;
    }
    return escaped;
}

void print_section(const Node& plugin) {
    const auto text = [](const Node& map, const char* key) {
        return as_markdown(map.at(key).text());
    };
    fmt::print("\n## {}\n\n{}\n", text(plugin, "name"), text(plugin, "summary"));
    if (plugin.find("covers")) {
        std::vector<std::string> unsupported;
        for (const std::string& feature : all_scenes) {
            if (std::ranges::count(plugin.at("features").items(), feature, &Node::text) == 0) {
                unsupported.push_back(feature);
            }
        }
        fmt::print("\n- Covers {} ({}).\n- {}.\n", text(plugin, "covers"), text(plugin, "bias"),
                   unsupported.empty() ? "Takes every scene"
                                       : "Refuses scenes with: " + join(unsupported));
    }
    if (!plugin.at("parameters").items().empty()) {
        fmt::print("\n| Parameter | Type | Default | Meaning |\n| --- | --- | --- | --- |\n");
    }
    for (const Node& item : plugin.at("parameters").items()) {
        const Node& initial = item.at("default");
        fmt::print("| {} | {} | {} | {} |\n", text(item, "name"), text(item, "type"),
                   initial.is_null() ? "" : as_markdown(to_json(initial)), text(item, "help"));
    }
    for (const auto& [group, title] : {std::pair{"counters", "Counter"}, {"images", "Image"}}) {
        if (plugin.at(group).items().empty()) continue;
        fmt::print("\n| {} | Meaning |\n| --- | --- |\n", title);
        for (const Node& item : plugin.at(group).items()) {
            fmt::print("| {} | {} |\n", text(item, "name"), text(item, "help"));
        }
    }
}

void print_reference(const std::vector<Node>& plugins) {
    fmt::print(
        "# Plugin reference\n\n"
        "`coarea plugins --markdown` writes this page from the plugins' own declarations. Paths "
        "and bias\nare those of the default settings.\n\n"
        "| Plugin | Kind | Summary |\n| --- | --- | --- |\n");
    for (const Node& plugin : plugins) {
        fmt::print("| [{0}](#{0}) | {1} | {2} |\n", as_markdown(plugin.at("name").text()),
                   plugin.at("kind").text(), as_markdown(plugin.at("summary").text()));
    }
    for (const Node& plugin : plugins) print_section(plugin);
}

}  // namespace

int plugins_command(const Words& words) {
    const Arguments arguments(
        words, "coarea plugins [NAME] [--json | --markdown]",
        {{"json", "", "Print JSON."}, {"markdown", "", "Print a reference page."}});
    if (arguments.has("json") && arguments.has("markdown")) {
        throw Error("give --json or --markdown, not both");
    }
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
    } else if (arguments.has("markdown")) {
        print_reference(plugins);
    } else if (!chosen.empty()) {
        print_manual(plugins.front());
    } else {
        std::size_t width = 0;
        for (const Node& plugin : plugins) width = std::max(width, plugin.at("name").text().size());
        for (const Node& plugin : plugins) {
            fmt::print("{:<11} {:<{}}  {}\n", plugin.at("kind").text(), plugin.at("name").text(),
                       width, plugin.at("summary").text());
        }
    }
    return 0;
}

}  // namespace coarea
