#include <coarea/registry.hpp>

#include <boost/algorithm/string/replace.hpp>

#include <fstream>
#include <sstream>

#include "coarea/arguments.hpp"
#include "coarea/commands.hpp"
#include "common/data_folder.hpp"
#include "common/files.hpp"

namespace coarea {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;

// The name goes unquoted into file names, CMake targets and NAME:key=value.
void require_valid(const std::string& name) {
    constexpr std::size_t longest = 32;
    const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_'; };
    if (name.empty() || name.size() > longest ||
        !std::isalpha(static_cast<unsigned char>(name.front())) ||
        !std::ranges::all_of(name, is_allowed)) {
        throw Error(
            "\"{}\" cannot name a plugin: use a letter and then letters, digits, - or _, "
            "up to {} in all",
            name, longest);
    }
}

std::string read_template(const fs::path& name) {
    const fs::path file = data_folder() / "tools" / "templates" / name;
    std::ostringstream text;
    if (!(text << std::ifstream(file).rdbuf())) {
        throw Error("{}: cannot read this template", file.string());
    }
    return text.str();
}

Texts project_files(const std::string& name, const fs::path& kind) {
    const Texts values{{"@NAME@", name},
                       {"@VERSION@", COAREA_VERSION},
                       {"@LANES@", kind == "sheet" ? "LANES " : ""},
                       {"@SCENE@\n", read_template("scene.yaml")}};
    Texts files{{"CMakeLists.txt", read_template("project.cmake")},
                {name + ".cpp", read_template(kind / "plugin.cpp")},
                {"experiment.yaml", read_template(kind / "experiment.yaml")}};
    for (auto& [file, text] : files) {
        for (const auto& [mark, value] : values) boost::replace_all(text, mark, value);
    }
    // This machine's path stays out of the files that are committed.
    files["local.cmake"] = fmt::format(
        "# Where the coarea that wrote this folder is.\n"
        "list(APPEND CMAKE_PREFIX_PATH [====[{}]====])\n",
        data_folder().parent_path().parent_path().string());
    files[".gitignore"] = "/build/\n/local.cmake\n/out/\n";
    return files;
}

void write_folder(const std::string& folder, const Texts& files) {
    if (fs::exists(fs::symlink_status(folder))) {
        throw Error("{}: it exists already, and was left as it is", folder);
    }
    if (std::error_code failure; !fs::create_directory(folder, failure)) {
        throw Error("{}: cannot make this folder: {}", folder, failure.message());
    }
    try {
        for (const auto& [file, text] : files) write_text(text, fs::path(folder) / file);
    } catch (...) {
        fs::remove_all(folder);
        throw;
    }
}

}  // namespace

int new_plugin_command(const Words& words) {
    const Arguments arguments(
        words,
        "coarea new-plugin NAME [--kind KIND]\n"
        "Writes the folder NAME: a working plugin, its CMake project and an experiment.",
        {{"kind", "KIND", "ray (the default), sheet or splat for an estimator, or gate."}});
    const std::string name = arguments.operands(1, 1).front();
    const std::string kind = arguments.has("kind") ? arguments.get("kind").choice(
                                                         "kind", {"ray", "sheet", "splat", "gate"})
                                                   : "ray";
    require_valid(name);
    if (Registry registry = Registry::standard(); registry.has(lower_case(name))) {
        throw Error("the plugin name \"{}\" is already taken by {}", name,
                    registry.blank(name)->file());
    }
    write_folder(name, project_files(name, kind));

    fmt::print(
        "Wrote {0}/{0}.cpp, its CMake project and an experiment. Next:\n\n"
        "  cmake -S {0} -B {0}/build && cmake --build {0}/build\n"
        "  export COAREA_PLUGIN_PATH=\"$PWD/{0}/build\"\n"
        "  coarea run {0}/experiment.yaml --out {0}/out\n",
        name);
    if (kind != "gate") fmt::print("  coarea check {}\n", name);
    return 0;
}

}  // namespace coarea
