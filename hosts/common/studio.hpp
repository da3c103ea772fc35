// The host's side of a gate: it turns an experiment's film entries into growing films.
#pragma once

#include "common/experiment.hpp"

namespace coarea {

class Studio final : public Bench {
public:
    Studio(Node experiment, RunOptions options, Registry& registry, Workers& workers);
    ~Studio() override;

    Subject& open(const Node& film, const Request& request) override;
    std::unique_ptr<Subject> open_again(const Node& film, const Request& request) override;
    Rect frame(const Node& film) override;
    Film read(const std::string& file) override;
    const Node& scene() const override { return scene_; }
    const Node& figures() const override { return figures_; }
    bool pinning() const override { return options_.pin; }

    // Throws what any named film would throw, without rendering. Returns the files that it reads.
    std::vector<std::string> check();
    void start_budget();
    void record(const std::string& gate, const Outcome& outcome);
    void write_films();
    void save_checkpoints();
    OutputFolder folder() const { return {options_.out}; }
    std::vector<std::string> rendered_films() const;  // the named ones, which it writes

private:
    class Rendered;
    class Stored;
    struct Opened {
        std::string key;
        Request request;
        std::unique_ptr<Subject> subject;
    };

    // `count` is how often this film has been opened before, for other requests.
    void keep(Subject& subject, const Node& film, std::ptrdiff_t count) const;
    // The recipe of a film entry that has no `files`.
    Recipe recipe(const Node& film, const Request& request) const;
    Node entry(const Node& film) const;
    SceneSource scene_source(const Node& entry) const;

    Node experiment_;
    RunOptions options_;
    Registry& registry_;
    Workers& workers_;
    Node scene_;
    Node figures_ = Node::map();
    double deadline_ = infinity;
    std::vector<Opened> opened_;
};

}  // namespace coarea
