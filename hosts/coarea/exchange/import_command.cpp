#include <coarea/scene/scene.hpp>

#include <yaml-cpp/yaml.h>

#include "coarea/arguments.hpp"
#include "coarea/commands.hpp"
#include "coarea/exchange/tungsten.hpp"

namespace coarea {
namespace {

// Each shape, light and material gets one line, as in the shipped scenes.
void emit(YAML::Emitter& out, const Node& node, bool one_line) {
    if (!node.is_map() && !node.is_list()) {
        out << node.text();
        return;
    }
    if (one_line) out << YAML::Flow;
    if (node.is_list()) {
        out << YAML::BeginSeq;
        for (const Node& item : node.items()) emit(out, item, true);
        out << YAML::EndSeq;
        return;
    }
    out << YAML::BeginMap;
    for (const Node& entry : node.entries()) {
        out << entry.key();
        emit(out, entry, !node.key().empty() || one_line);
    }
    out << YAML::EndMap;
}

std::string to_yaml(const Node& scene, const std::vector<std::string>& notes) {
    YAML::Emitter out;
    std::string heading = "Imported from Tungsten.";
    for (const std::string& note : notes) heading += "\nNote: " + note;
    std::ranges::replace(heading, '\r', ' ');  // it would end the comment
    out << YAML::Comment(heading);
    emit(out, scene, false);
    return std::string(out.c_str()) + "\n";
}

}  // namespace

int import_command(const Words& words) {
    const Arguments arguments(
        words, "coarea import FILE -o SCENE",
        {{"output,o", "SCENE", "The YAML. Meshes and pictures go beside it."}});
    const std::string file = arguments.operands(1, 1)[0];
    if (!arguments.has("output")) throw Error("import needs -o SCENE, the file to write");
    Registry registry = Registry::standard();
    Conversion conversion(registry, arguments.get("output").text());
    conversion.protect(file);
    const Node scene = import_tungsten(file, conversion);
    conversion.throw_refusals(file + " cannot be imported, for these reasons");

    const std::string draft = conversion.draft(to_yaml(scene, conversion.notes()));
    try {
        const Scene loaded(load_yaml(draft), registry);
        loaded.paths(loaded.transport().text());
    } catch (const Error& error) {
        std::string reason = error.what();
        if (reason.starts_with(draft)) reason.erase(0, reason.find(": ", draft.size()) + 2);
        throw Error("{} cannot be imported, as it would not be a valid scene: {}", file, reason);
    }
    conversion.finish();
    return 0;
}

}  // namespace coarea
