#include <coarea/error.hpp>

#include <array>
#include <cstdio>

#include "coarea/arguments.hpp"
#include "coarea/commands.hpp"
#include "common/render.hpp"

namespace coarea {
namespace {

struct Command {
    const char* name;
    int (*run)(const Words&);
    const char* help;
};

constexpr std::array commands{
    Command{"render", render_command, "render a scene with one integrator"},
    Command{"compare", compare_command, "divide one integrator's film by another's"},
    Command{"run", run_command, "run experiments"},
    Command{"check", check_command, "hold an integrator to the conformance suite"},
    Command{"matrix", matrix_command, "divide every pair of integrators on the paths they share"},
    Command{"film", film_command, "measure, compare, convert and merge film files"},
    Command{"import", import_command, "convert a scene from Tungsten's JSON"},
    Command{"export", export_command, "convert a scene to Mitsuba 3's XML"},
    Command{"plugins", plugins_command, "list the plugins, or describe one"},
    Command{"new-plugin", new_plugin_command, "start a plugin from a template"},
};

void print_help(std::FILE* stream) {
    fmt::print(stream, "usage: coarea COMMAND [ARGUMENT...]\n\n");
    for (const Command& each : commands) fmt::print(stream, "  {:<11} {}\n", each.name, each.help);
    fmt::print(stream,
               "\n`coarea COMMAND --help` lists a command's options.\n"
               "Exit status: 0 done or PASS, 1 FAIL, 2 bad input or refusal, 3 INCONCLUSIVE.\n");
}

int dispatch(const Words& words) {
    if (words.empty()) {
        print_help(stderr);
        return 2;
    }
    const std::string& name = words.front();
    if (name == "--help" || name == "-h" || name == "help") {
        print_help(stdout);
        return 0;
    }
    if (name == "--version") {
        fmt::print("coarea {}\n", COAREA_VERSION);
        return 0;
    }
    Words names;
    for (const Command& command : commands) {
        if (name == command.name) return command.run({words.begin() + 1, words.end()});
        names.emplace_back(command.name);
    }
    throw Error("unknown command \"{}\"{}", name, suggest(name, names));
}

}  // namespace
}  // namespace coarea

int main(int argc, char** argv) {
    try {
        const int status = coarea::dispatch({argv + 1, argv + argc});
        if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
        return status;
    } catch (const coarea::Arguments::HelpShown&) {
        return 0;
    } catch (const coarea::FailedRender& failure) {
        std::fprintf(stderr, "FAIL %s\n", failure.what());
        return 1;
    } catch (const std::bad_alloc&) {
        std::fputs("out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    } catch (...) {
        std::fputs("a plugin threw something that is not a std::exception\n", stderr);
    }
    return 2;
}
