#include <filesystem>

#include "coarea/commands.hpp"
#include "coarea/render_options.hpp"
#include "common/clock.hpp"
#include "common/files.hpp"
#include "common/render.hpp"

namespace coarea {
namespace {

std::vector<std::string> output_files(const Arguments& arguments, const Recipe& recipe) {
    std::vector<std::string> files;
    for (const Node& file : arguments.all("output")) files.push_back(file.text());
    if (!files.empty() || recipe.trace) return files;
    const Node& scene = recipe.scene.written;
    const std::string stem = scene.is_map() ? "film" : std::filesystem::path(scene.text()).stem();
    return {stem + ".exr", stem + ".png"};
}

}  // namespace

int render_command(const Words& words) {
    const double start = now();
    const Arguments arguments(
        words, "coarea render SCENE [OPTION...]",
        with_render_options(
            {{"integrator,i", "NAME", "NAME, NAME:key=value,... or YAML. Default: auto."},
             {"output,o", "FILE", "An .exr, .pfm, .pgr or .png. Default: SCENE.exr and .png.",
              true},
             {"trace", "X,Y", "Print the samples of one pixel."}}));
    const RunOptions options = read_render_options(arguments);
    Recipe recipe{{text_or_map(arguments.operands(1, 1)[0], "the scene"), options.overrides}};
    if (arguments.has("integrator")) {
        recipe.integrator = text_or_map(arguments.get("integrator").text(), "--integrator");
    }
    recipe.transport = options.transport;
    recipe.seed = options.seed.value_or(recipe.seed);
    recipe.replicas = options.replicas.value_or(recipe.replicas);
    recipe.crop = options.crop;
    recipe.trace = arguments.pixel("trace");

    Registry registry = Registry::standard();
    Workers workers(read_threads(arguments));
    const std::vector<std::string> files = output_files(arguments, recipe);
    Render render(std::move(recipe), registry, workers);
    std::vector<FilmOutput> outputs;
    outputs.reserve(files.size());
    for (const std::string& file : files) outputs.emplace_back(registry, file);

    double finishing = 1.3e-7;  // seconds per pixel, to develop the film and then to write it
    for (const FilmOutput& output : outputs) finishing += output.seconds_per_pixel();
    render.advance(options.passes.value_or(options.seconds ? max_passes : render.default_passes()),
                   start + options.seconds.value_or(infinity) -
                       finishing * static_cast<double>(render.pixels()));
    const Film film = std::move(render).film();
    for (const FilmOutput& output : outputs) output.write(film);
    fmt::print(stderr, "{} passes in {:.2f} s{}{}{}\n", film.total_passes(),
               film.metadata.at("seconds").number(),
               film.metadata.at("bias").text() == "biased" ? " (biased)" : "",
               files.empty() ? "" : ": ", join(files));
    return 0;
}

}  // namespace coarea
