#include "common/experiment.hpp"

#include <coarea/blame.hpp>

#include "common/files.hpp"
#include "common/names.hpp"
#include "common/render.hpp"
#include "common/report/exhibits.hpp"
#include "common/report/figures.hpp"
#include "common/report/tables.hpp"
#include "common/report/witness.hpp"
#include "common/stop.hpp"
#include "common/studio.hpp"
#include "common/sweep.hpp"

namespace coarea {
namespace {

constexpr std::uint64_t reference_stream = 2;  // a ratio gate takes 0 and 1

// A gate entry is its plugin's settings, with `gate` for `type`, and perhaps a name.
std::unique_ptr<Gate> make_gate(const Node& entry, const RunOptions& options, Registry& registry) {
    Node settings = Node::map({{"type", entry.at("gate")}});
    for (const Node& item : entry.entries()) {
        if (item.key() != "gate" && item.key() != "name") settings.set(item.key(), item);
    }
    auto gate = registry.make<Gate>(settings);
    if (!options.same_integral || !gate->settings().find("same_integral")) return gate;
    settings.set("same_integral", true);
    return registry.make<Gate>(settings);
}

// A second gate of this name gets a number after it.
std::string gate_name(const Node& entry, const Gate& gate) {
    return entry.get("name", gate.name()).text();
}

}  // namespace

std::string GateResult::text() const {
    const std::string values = sweep_text(sweep);
    std::string text = fmt::format("{} {}{}: {}\n", to_string(outcome.verdict), name,
                                   values.empty() ? "" : " [" + values + "]", outcome.summary);
    for (const std::string& line : outcome.details) text += "  " + line + "\n";
    return text;
}

Node GateResult::json() const {
    return Node::map({{"name", name},
                      {"verdict", to_string(outcome.verdict)},
                      {"summary", outcome.summary},
                      {"sweep", sweep},
                      {"settings", settings},
                      {"figures", outcome.figures}});
}

Experiment::Experiment(const Node& yaml, RunOptions options, Registry& registry, Workers& workers)
    : registry_(registry), workers_(workers), points_{{yaml, std::move(options), Node::map()}} {
    if (!yaml.is_map()) yaml.fail("an experiment is a map with a scene, films and gates");
    yaml.allow("the experiment",
               {"scene", "transport", "set", "seed", "replicas", "budget", "passes", "time",
                "films", "gates", "sweep", "title", "description", "reference", "crops"});
    const Node sweep = yaml.get("sweep");
    check_sweep(sweep);
    for (const Node& axis : sweep.entries()) {
        std::vector<Point> grown;
        for (const Point& point : points_) {
            for (const Node& value : axis.items()) {
                Point& next = grown.emplace_back(point);
                next.sweep.set(axis.key(), value);
                apply_swept(axis.key(), value, next.yaml, next.options.overrides);
            }
        }
        points_ = std::move(grown);
    }
    const std::string folder = points_.front().options.out;
    std::set<std::string> inputs;
    for (std::size_t i = 0; i < points_.size(); ++i) {
        std::ranges::move(check(points_[i]), std::inserter(inputs, inputs.end()));
        std::string& out = points_[i].options.out;
        if (!out.empty() && points_.size() > 1) out += fmt::format("/sweep-{}", i + 1);
    }
    if (folder.empty()) return;
    for (const std::string& input : inputs) {
        for (const char* name : Report::files) require_apart(folder + "/" + name, {input});
        for (const Point& point : points_) {
            OutputFolder{point.options.out}.require_spared(input, point.outputs);
        }
    }
}

std::vector<std::string> Experiment::check(Point& point) const {
    const Node gates = point.yaml.get("gates"), films = point.yaml.get("films");
    const bool uses_films = !point.options.out.empty() || point.yaml.find("reference");
    if (gates.items().empty() && (films.entries().empty() || !uses_films)) {
        point.yaml.fail("nothing to do: give gates, or films and a reference or --out");
    }
    for (const char* key : {"title", "description"}) point.yaml.get(key, "").text();
    for (const Node& entry : gates.items()) {
        point.outputs.gates.push_back(
            gate_name(entry, *make_gate(entry, point.options, registry_)));
    }
    Studio studio(point.yaml, point.options, registry_, workers_);
    std::vector<std::string> inputs = studio.check();
    point.outputs.films = studio.rendered_films();
    point.outputs.has_figures = Figures(point.yaml, studio).wanted();
    return inputs;
}

// One point of the sweep, while it runs.
class Experiment::Run {
public:
    Run(const Experiment& experiment, const Point& point, Report& report)
        : point_(point),
          registry_(experiment.registry_),
          report_(report),
          studio_(point.yaml, point.options, registry_, experiment.workers_),
          figures_(point.yaml, studio_) {
        if (!keeps()) return;
        make_folder(point.options.out);
        require_writable(studio_.folder().results());
    }

    GateResult judge(const Node& entry, const Listener& finished) {
        const auto gate = make_gate(entry, point_.options, registry_);
        const auto is_taken = [&](const std::string& name) { return studio_.figures().find(name); };
        GateResult result{unique_name(gate_name(entry, *gate), is_taken), gate->settings(),
                          point_.sweep};
        Witness witness(studio_);
        try {
            studio_.start_budget();
            result.outcome = gate->judge(witness);
        } catch (const FailedRender& failure) {
            result.outcome = {Verdict::fail, failure.what()};
        } catch (const Stopped&) {
            throw;
        } catch (...) {
            blame(gate->file(), "judge()");
        }
        studio_.record(result.name, result.outcome);
        finished(result);
        report_.add_gate(result.outcome.verdict, result.json());
        own_results_.add_gate(result.outcome.verdict, result.json());

        // The page has a view of its own for this gate, which it draws from the two films.
        const bool page_draws_ratio = gate->name() == "ratio";
        Node films = Node::list(), pictures = Node::list();
        for (const auto& [film, subject] : witness.opened()) {
            // Other gates make up films by the dozen, and report on them in their own way.
            if (!film.is_map() || page_draws_ratio) films.push(exhibits_.add(film, *subject));
        }
        for (const auto& [name, picture] : std::exchange(result.outcome.pictures, {})) {
            if (!keeps()) continue;
            write_picture(registry_, picture, studio_.folder().gate_picture(result.name, name));
            if ((page_draws_ratio && name == "ratio") || picture.pixels.empty()) continue;
            pictures.push(
                Node::map({{"name", name}, {"image", report_.gallery().add_picture(picture)}}));
        }
        Node& shown = gates_.push(result.json());
        shown.set("type", gate->name());
        shown.set("details", Node::list_of(result.outcome.details));
        shown.set("films", films);
        shown.set("pictures", pictures);
        return result;
    }

    // `gain` is the insets' exposure. The first point that has insets sets it for the others.
    void finish(std::optional<double>& gain) {
        if (!keeps() && !figures_.reference()) return;
        save_results();  // now, in case a film that no gate used fails
        const NamedFilms films = named_films();
        Node errors = Node::list(figures_.errors(films));
        for (Node row : errors.items()) {
            row.set("sweep", point_.sweep);
            report_.add_film(row);
            own_results_.add_film(row);
        }
        if (!keeps()) return;
        save_results();
        studio_.write_films();
        Node shown = Node::map({{"sweep", point_.sweep},
                                {"gates", gates_},
                                {"errors", errors},
                                {"films", exhibits_.json(report_.gallery())}});
        if (figures_.wanted() && !films.empty()) {
            if (!gain) gain = figures_.gain(films);
            shown.set("figure", figures_.draw(films, *gain, studio_.folder().figures(), registry_,
                                              report_.gallery()));
        }
        report_.add_point(std::move(shown));
    }

    void save_checkpoints() { studio_.save_checkpoints(); }

private:
    bool keeps() const { return !point_.options.out.empty(); }

    void save_results() const {
        if (!keeps()) return;
        write_text(to_json(own_results_.results(), 2) + "\n", studio_.folder().results());
    }

    NamedFilms named_films() {
        NamedFilms found;
        const Node films = point_.yaml.get("films");
        for (const Node& entry : films.entries()) {
            const std::string& name = entry.key();
            Subject* used = exhibits_.find(name);
            Subject& subject =
                used ? *used
                     : studio_.open(name, {name == figures_.reference() ? reference_stream : 0});
            exhibits_.add(name, subject);
            try {
                found.emplace_back(name, &subject.film());
            } catch (const FailedRender&) {
                if (!used) throw;  // otherwise its gate has reported it
            }
        }
        return found;
    }

    const Point& point_;
    Registry& registry_;
    Report& report_;
    Studio studio_;
    Figures figures_;
    Exhibits exhibits_;
    Report own_results_;
    Node gates_ = Node::list();
};

std::vector<GateResult> Experiment::run(const Listener& finished, Report& report) const {
    for (const char* key : {"title", "description"}) {
        if (const Node* text = points_.front().yaml.find(key)) report.describe(key, *text);
    }
    std::vector<GateResult> results;
    std::optional<double> gain;
    for (const Point& point : points_) {
        Run run(*this, point, report);
        const Node gates = point.yaml.get("gates");
        try {
            for (const Node& entry : gates.items()) {
                results.push_back(run.judge(entry, finished));
                if (stop_requested()) throw Stopped();
            }
            run.finish(gain);
        } catch (const Stopped&) {
            run.save_checkpoints();
            throw;
        }
    }
    return results;
}

std::vector<GateResult> Experiment::run(const Listener& finished) const {
    Report unused;
    return run(finished, unused);
}

Verdict worst(const std::vector<GateResult>& results) {
    Verdict verdict = Verdict::pass;
    for (const GateResult& result : results) verdict = std::max(verdict, result.outcome.verdict);
    return verdict;
}

int exit_status(Verdict verdict) {
    return verdict == Verdict::pass ? 0 : verdict == Verdict::fail ? 1 : 3;
}

}  // namespace coarea
