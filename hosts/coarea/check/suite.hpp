// What the checks of `coarea check` share: the integrator, the scenes that it covers, and the
// results so far. See docs/check.md.
#pragma once

#include "coarea/shared_paths.hpp"
#include "common/experiment.hpp"

namespace coarea::check {

// A shipped scene, and all of its paths that the integrator covers.
struct Specimen {
    std::string name, file;
    std::shared_ptr<const Scene> scene;
    std::string transport;
};

// The scenes of one folder below validation/, by name.
std::vector<std::string> shipped_scenes(const std::string& folder);

class Suite {
public:
    struct Settings {
        Node integrator;
        RunOptions options;
        int threads;
        double tolerance;  // of a frame's ratio
    };
    Suite(Settings wanted, Registry& plugins, std::function<void(const std::string&)> say);

    // Runs one gate, which may name these films.
    Outcome judge(const Node& gate, const Node& films = Node::map()) const;
    // A specimen at this size, with few passes: enough to tell films apart.
    Recipe recipe(const Specimen& specimen, int width) const;

    void record(const std::string& name, Outcome outcome);
    void skip(const std::string& name, const std::string& reason);

    Settings settings;
    Registry& registry;
    std::unique_ptr<Integrator> integrator;
    std::vector<Specimen> specimens;

    std::vector<GateResult> results;
    Node skipped = Node::list();
    bool met_truth = false;  // whether any film was held to an independent answer
    Features tried;          // the features of the scenes in which one was

private:
    std::function<void(const std::string&)> say_;
};

void threads(Suite& suite);
void sequence(Suite& suite);
void parameters(Suite& suite);
void jacobian(Suite& suite);
void analytic(Suite& suite);
void furnace(Suite& suite);
void oracle(Suite& suite);
void tracers(Suite& suite);
void ladder(Suite& suite);

}  // namespace coarea::check
