#include "common/experiment.hpp"

#include "common/files.hpp"
#include "common/render.hpp"
#include "common/studio.hpp"
#include "common/sweep.hpp"

namespace coarea {
namespace {

constexpr std::size_t max_points = 10'000;

// A gate entry is its plugin's settings, with `gate` for `type`, and perhaps a name.
std::unique_ptr<Gate> make_gate(const Node& entry, const RunOptions& options, Registry& registry) {
    Node settings = Node::map({{"type", entry.at("gate")}});
    for (const Node& item : entry.entries()) {
        if (item.key() != "gate" && item.key() != "name") settings.set(item.key(), item);
    }
    if (options.same_integral && lower_case(entry.at("gate").text()) == "ratio") {
        settings.set("same_integral", true);
    }
    return registry.make<Gate>(settings);
}

std::string unique_name(const std::string& wanted, const Node& taken) {
    std::string name = wanted;
    for (int n = 2; taken.find(name); ++n) name = fmt::format("{}-{}", wanted, n);
    return name;
}

}  // namespace

std::string GateResult::text() const {
    std::vector<std::string> values;
    for (const Node& value : sweep.entries()) {
        const bool scalar = !value.is_list() && !value.is_map() && !value.is_null();
        values.push_back(value.key() + "=" + (scalar ? value.text() : to_json(value)));
    }
    std::string text =
        fmt::format("{} {}{}: {}\n", to_string(outcome.verdict), name,
                    values.empty() ? "" : " [" + join(values) + "]", outcome.summary);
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
    yaml.allow("the experiment", {"scene", "transport", "set", "seed", "replicas", "budget",
                                  "passes", "time", "films", "gates", "sweep"});
    const Node sweep = yaml.get("sweep");
    for (const Node& axis : sweep.entries()) {
        if (axis.items().empty()) axis.fail("the sweep over {} has no values", axis.key());
        if (points_.size() * axis.items().size() > max_points) {
            axis.fail("the sweep has more than {} points", max_points);
        }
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
    for (std::size_t i = 0; i < points_.size(); ++i) {
        check(points_[i]);
        std::string& out = points_[i].options.out;
        if (!out.empty() && points_.size() > 1) out += fmt::format("/sweep-{}", i + 1);
    }
}

void Experiment::check(const Point& point) const {
    const Node gates = point.yaml.get("gates"), films = point.yaml.get("films");
    if (gates.items().empty() && (films.entries().empty() || point.options.out.empty())) {
        point.yaml.fail("nothing to do: give gates, or films and --out");
    }
    for (const Node& entry : gates.items()) make_gate(entry, point.options, registry_);
    Studio(point.yaml, point.options, registry_, workers_).check();
}

std::vector<GateResult> Experiment::run(
    const std::function<void(const GateResult&)>& report) const {
    std::vector<GateResult> results;
    for (const auto& [yaml, options, sweep] : points_) {
        const bool keep = !options.out.empty();
        if (keep) make_folder(options.out);
        if (keep) require_writable(options.out + "/results.json");
        Studio studio(yaml, options, registry_, workers_);
        Node all = Node::list();
        const Node gates = yaml.get("gates");
        for (const Node& entry : gates.items()) {
            const auto gate = make_gate(entry, options, registry_);
            GateResult result{unique_name(entry.get("name", gate->name()).text(), studio.figures()),
                              gate->settings(), sweep};
            try {
                studio.start_budget();
                result.outcome = gate->judge(studio);
            } catch (const FailedRender& failure) {
                result.outcome = {Verdict::fail, failure.what()};
            }
            studio.record(result.name, result.outcome);
            report(result);
            all.push(result.json());
            for (const auto& [name, picture] : std::exchange(result.outcome.pictures, {})) {
                if (keep)
                    write_picture(registry_, picture, studio.file(result.name + "-" + name, "png"));
            }
            results.push_back(std::move(result));
        }
        if (keep) write_text(to_json(all, 2) + "\n", options.out + "/results.json");
        if (keep) studio.write_films();
    }
    return results;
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
