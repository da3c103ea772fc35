// Experiments: named films, the gates that judge them, and sweeps. See docs/experiments.md.
#pragma once

#include <coarea/gate.hpp>
#include <coarea/registry.hpp>

#include "common/output_folder.hpp"
#include "common/recipe.hpp"
#include "common/report/report.hpp"
#include "common/workers.hpp"

namespace coarea {

// What the command line says. Each value that is set outranks the experiment's own.
struct RunOptions {
    std::vector<std::pair<std::string, Node>> overrides;
    Node transport;
    std::optional<std::int64_t> seed, passes;
    std::optional<int> replicas;
    std::optional<double> seconds;
    std::optional<Rect> crop;
    std::string out;  // the folder for films and pictures; none are written if it is empty
    Shard shard;
    bool resume = false;
    std::optional<double> checkpoint_interval;  // infinite for no checkpoints
    bool pin = false;
    bool same_integral = false;
};

struct GateResult {
    std::string name;  // the gate's `name`, or its type
    Node settings;
    Node sweep;  // the swept values at which it ran
    Outcome outcome;

    std::string text() const;
    Node json() const;
};

class Experiment {
public:
    // Checks the whole experiment, at every point of its sweep, before anything is rendered.
    Experiment(const Node& yaml, RunOptions options, Registry& registry, Workers& workers);

    using Listener = std::function<void(const GateResult&)>;
    // Calls `finished` as each gate finishes, and adds everything to the report's last section.
    std::vector<GateResult> run(const Listener& finished, Report& report) const;
    std::vector<GateResult> run(const Listener& finished) const;

private:
    struct Point {
        Node yaml;
        RunOptions options;
        Node sweep;
        OutputFolder::Plan outputs;
    };
    class Run;
    // Fills in its `outputs`, and returns the files that it reads.
    std::vector<std::string> check(Point& point) const;

    Registry& registry_;
    Workers& workers_;
    std::vector<Point> points_;
};

Verdict worst(const std::vector<GateResult>& results);
int exit_status(Verdict verdict);

}  // namespace coarea
