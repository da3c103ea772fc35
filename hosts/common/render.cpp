#include "common/render.hpp"

#include <coarea/digest.hpp>

#include <numeric>

#include "common/clock.hpp"
#include "common/deadline.hpp"
#include "common/noise.hpp"
#include "common/provenance.hpp"
#include "common/stop.hpp"
#include "common/sums_file.hpp"

namespace coarea {
namespace {

// A round that would take longer is rendered in parts, between which it can be saved.
constexpr double longest_step = 20;  // seconds

Node convergence_point(Film film, double seconds) {
    const std::int64_t passes = film.total_passes();
    return Node::map(
        {{"passes", passes}, {"seconds", seconds}, {"noise", noise_level(std::move(film))}});
}

}  // namespace

// One call of advance().
struct Render::Drive {
    std::int64_t total;
    double deadline;
    const Pause& pause;
    Progress progress;
};

Render::Render(Recipe recipe, Registry& registry, Workers& workers)
    : recipe_(std::move(recipe)),
      workers_(workers),
      created_(now()),
      runner_(recipe_, registry, workers),
      ledger_{{recipe_.replicas, recipe_.shard},
              0,
              first_metadata(now() - created_),
              common_part(runner_.origin())} {
    ledger_.add_build(runner_.origin());
}

Node Render::first_metadata(double setup_seconds) const {
    Bias bias = Bias::unbiased;
    std::set<std::string> parts;
    for (const Integrator* each : runner_.integrators()) {
        bias = std::max(bias, each->covers().bias);
        parts.insert(each->parts().begin(), each->parts().end());
    }
    const Node& integral = runner_.origin().at("integral");
    return Node::map({{"integrator", runner_.integrator().settings()},
                      {"plan", runner_.job().plan()},
                      {"bias", to_string(bias)},
                      {"transport", runner_.transport()},
                      {"seed", recipe_.seed},
                      {"passes", 0},
                      {"replicas", recipe_.replicas},
                      {"build", COAREA_VERSION ", compiler " __VERSION__},
                      {"parts", Node::list_of(parts)},
                      {"threads", workers_.threads()},
                      {"setup_seconds", setup_seconds},
                      {"seconds", 0},
                      {"integral", integral},
                      {"fingerprint", digest(to_json(integral))}});
}

bool Render::advance(std::int64_t total, double deadline, const Pause& pause) {
    Drive drive{total, deadline, pause, {runner_.integrator().name(), deadline}};
    ledger_.goal = total == max_passes ? 0 : total;
    // After this many rounds, every shard and every process has had the same number of batches.
    const int hands = recipe_.shard.count * processes();
    const int rounds = hands / std::gcd(hands, replicas());
    // A render that was stopped within a round ends it first.
    if (schedule().least_total() > passes()) {
        reach(std::min(total, schedule().reached.front() * replicas()), drive);
    }
    for (bool is_last = false; !is_last && passes() < total;) {
        drive.deadline += record_convergence();
        std::int64_t goal = std::min(total, schedule().after_rounds(rounds));
        if (deadline != infinity) {
            const Leg leg = next_leg(schedule(), (drive.deadline - now()) / pace(), resumed_);
            goal = std::min(goal, leg.total);
            is_last = leg.is_last;
        }
        if (goal > passes()) reach(goal, drive);
    }
    sums();
    return passes() >= total;
}

double Render::pace() const {
    const auto [passes, spent] = history_.back();
    if (passes == 0) return seconds() / std::max(1.0, static_cast<double>(schedule().own_passes()));
    // Over the latter half of the work so far.
    auto earlier = history_.rbegin();
    while (2 * earlier->first > passes) ++earlier;
    return (spent - earlier->second) / static_cast<double>(passes - earlier->first);
}

void Render::reach(std::int64_t total, Drive& drive) {
    hire_crew();
    while (true) {
        const std::int64_t least = std::ranges::min(schedule().reached);
        const auto batch =
            static_cast<double>((batch_end(least) - batch_start(least)) * processes());
        const double each = std::clamp(longest_step / (pace() * batch), 1.0,
                                       std::ceil(static_cast<double>(replicas()) / processes()));
        const Schedule::Step step =
            schedule().next(total, static_cast<std::size_t>(each) * processes(),
                            ledger_.is_all_of(runner_.origin()));
        const auto before = static_cast<double>(passes()),
                   after = static_cast<double>(step.after.passes());
        if (after == before) return;

        const auto own = static_cast<double>(step.passes_to_render());
        const bool may_break = drive.pause && drive.pause(pace() * own) && !crew_;
        try {
            run(step, [&](double share) {
                if (may_break && stop_requested()) throw Stopped();
                drive.progress.show(std::lerp(before, after, share) /
                                    static_cast<double>(drive.total));
            });
        } catch (const NonFiniteSample& sample) {
            throw FailedRender(fmt::format("{}: {}. To replay it:\n  {}",
                                           runner_.integrator().name(), sample.what(),
                                           recipe_.replay_command(total, sample.pixel)));
        }
    }
}

void Render::run(const Schedule::Step& step, const BatchRunner::Tick& tick) {
    const double start = now();
    torn_ = true;
    if (!step.taken_back.empty()) {
        sums();
        runner_.take_back(step.taken_back);
    }
    const auto add = [&](const std::vector<Stretch>& share) { runner_.add(share, tick); };
    scattered_ = crew_ != nullptr;
    crew_ ? crew_->render(step.added, add) : add(step.added);
    torn_ = false;

    const double spent = now() - start;
    history_.emplace_back(history_.back().first + step.passes_to_render(),
                          history_.back().second + spent);
    // So that this does not grow with the passes. Where that is too few, pace() goes by them all.
    if (history_.size() > 1024) history_.erase(history_.begin() + 1, history_.begin() + 512);
    ledger_.schedule = step.after;
    ledger_.metadata.set("seconds", seconds() + spent);
}

void Render::hire_crew() {
    if (crew_ || processes() == 1 || recipe_.trace) return;
    Recipe loaded = recipe_;
    loaded.scene = {runner_.scene_yaml()};
    crew_ = workers_.team()->hire(loaded, workers_.threads_asked());
    for (const Node& origin : crew_->origins()) {
        if (const auto found = common_differences(ledger_.common, origin); !found.empty()) {
            throw Error("the processes read different input: {}", join(found, "; "));
        }
        ledger_.add_build(origin);
    }
    ledger_.metadata.set("threads", workers_.threads() + crew_->threads());
    ledger_.metadata.set("processes", processes());
}

const FilmSums& Render::sums() {
    if (std::exchange(scattered_, false)) crew_->gather(runner_.sums());
    return runner_.sums();
}

void Render::restore(SumsFile* file) {
    sums();
    runner_.sums().clear();
    torn_ = false;
    if (!file) {
        ledger_.schedule = {replicas(), recipe_.shard};
        ledger_.metadata.set("seconds", 0);
        resumed_ = 0;
        return;
    }
    file->add_to(runner_.sums());
    ledger_ = file->ledger();
    ledger_.add_build(runner_.origin());
    resumed_ = passes();
    next_record_ = std::max(next_record_, 2 * passes());
}

double Render::record_convergence() {
    if (!recipe_.record_convergence || passes() < next_record_) return 0;
    const double start = now();
    Node points = ledger_.metadata.get("convergence");
    points.push(convergence_point(sums().develop(schedule().rendered), seconds()));
    ledger_.metadata.set("convergence", points);
    next_record_ = 2 * passes();
    return now() - start;
}

Film Render::with_convergence(Film film) const {
    if (recipe_.record_convergence) {
        Node points = film.metadata.get("convergence");
        points.push(convergence_point(film, seconds()));
        film.metadata.set("convergence", points);
    }
    return film;
}

double Render::work() const {
    const double counted = runner_.sums().work();
    return counted > 0
               ? counted
               : Counter::cost_of_uncounted_sample * static_cast<double>(passes() * pixels());
}

std::vector<std::string> Render::input_files() const {
    std::vector<std::string> files = scene_files(runner_.scene());
    if (!recipe_.scene.written.is_map()) files.push_back(recipe_.scene.written.file());
    for (const Integrator* each : runner_.integrators()) {
        std::ranges::move(named_files(each->settings()), std::back_inserter(files));
    }
    return files;
}

Film Render::film() & { return with_convergence(ledger_.develop(sums())); }

Film Render::film() && {
    sums();
    return with_convergence(ledger_.develop(std::move(runner_.sums())));
}

}  // namespace coarea
