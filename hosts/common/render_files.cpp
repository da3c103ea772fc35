#include "common/render_files.hpp"

#include <coarea/digest.hpp>

#include <filesystem>

#include "common/clock.hpp"
#include "common/merge_metadata.hpp"
#include "common/stop.hpp"
#include "common/sums_file.hpp"

namespace coarea {
namespace {

std::vector<FilmOutput> outputs_named(Registry& registry, const std::vector<std::string>& names) {
    std::vector<FilmOutput> outputs;
    outputs.reserve(names.size());
    for (const std::string& name : names) outputs.emplace_back(registry, name);
    const auto first_exr = std::ranges::find_if(outputs, &FilmOutput::can_hold_sums);
    if (first_exr != outputs.end()) std::iter_swap(outputs.begin(), first_exr);
    return outputs;
}

}  // namespace

RenderFiles::RenderFiles(Render& render, Registry& registry, const std::vector<std::string>& names,
                         std::optional<double> checkpoint_interval)
    : render_(render),
      registry_(registry),
      outputs_(outputs_named(registry, names)),
      checkpoints_(render, checkpoint_of(outputs_.front().file()), checkpoint_interval) {
    if (render.schedule().shard.count > 1 && !holds_sums(outputs_.front())) {
        throw Error("a shard needs its exact sums: give it -o FILE.exr, and no --checkpoint off");
    }
    if (checkpoints_.is_on()) require_writable(checkpoints_.file());
    const std::vector<std::string> inputs = render.input_files();
    for (const std::string& name : names) {
        require_apart(name, inputs);
        remove_drafts(name);
    }
    remove_drafts(checkpoints_.file());
}

bool RenderFiles::holds_sums(const FilmOutput& output) const {
    return checkpoints_.is_on() && output.can_hold_sums();
}

void RenderFiles::resume(std::int64_t total) {
    const std::string& film = outputs_.front().file();
    const std::string& file =
        std::filesystem::exists(checkpoints_.file()) ? checkpoints_.file() : film;
    if (!std::filesystem::exists(file)) {
        fmt::print(stderr, "There is no {} to resume, so it starts at the first pass.\n", film);
        return;
    }
    if (!SumsFile::open(file)) return retrace(file, total);
    if (const std::string obstacle = checkpoints_.obstacle(file, total); !obstacle.empty()) {
        throw Error("{}: cannot resume: {}", file, obstacle);
    }
    checkpoints_.resume(file);
}

// Means cannot be taken up again, but the same settings give the same bytes.
void RenderFiles::retrace(const std::string& file, std::int64_t total) {
    const Film stored = read_film(registry_, file, Images::mean);
    const auto refusal = [&](const char* why) { return Error("{}: cannot resume: {}", file, why); };
    require_same_integral(file, stored.metadata, "this render", render_.ledger().metadata);
    if (!stored.metadata.find("passes")) throw refusal("it has neither sums nor a pass count");
    if (stored.total_passes() > total) throw refusal("it has more passes than are asked for");
    fmt::print(stderr, "{} holds no sums, so its {} passes are rendered again.\n", file,
               stored.total_passes());
    render_.advance(stored.total_passes());
    if (digest(render_.sums().mean(stored.total_passes())) != digest(stored.mean)) {
        throw refusal("this scene, these settings and this build do not give its pixels");
    }
}

void RenderFiles::take_up_checkpoint(std::int64_t total) {
    const std::string& file = checkpoints_.file();
    if (!checkpoints_.is_on() || !std::filesystem::exists(file)) return;
    if (checkpoints_.obstacle(file, total).empty()) checkpoints_.resume(file);
}

bool RenderFiles::render(std::int64_t total, double deadline) {
    double finishing = 1.3e-7;  // seconds per pixel, to develop the film and then to write it
    for (const FilmOutput& output : outputs_) {
        finishing += output.seconds_per_pixel();
        if (holds_sums(output)) finishing += Checkpoints::seconds_per_pixel;
    }
    try {
        checkpoints_.advance(total, deadline - finishing * static_cast<double>(render_.pixels()));
    } catch (const Stopped&) {
        return false;
    }
    if (render_.passes() == 1 && now() > deadline) {
        fmt::print(stderr,
                   "--time is too short for one pass, which is the least that a film has.\n");
    }
    return true;
}

Node RenderFiles::write(bool resumable) {
    const bool carried = holds_sums(outputs_.front());
    const bool kept = resumable && !carried && checkpoints_.is_on();
    // Developing frees the sums, so they reach an EXR by way of the checkpoint.
    if (carried || kept) checkpoints_.save();
    const Film film = std::move(render_).film();
    for (const FilmOutput& output : outputs_) {
        output.write(film, holds_sums(output) ? checkpoints_.file() : "");
    }
    if (!kept) checkpoints_.remove();
    return film.metadata;
}

}  // namespace coarea
