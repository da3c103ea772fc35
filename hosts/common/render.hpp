// One film being rendered: which batches come next, who renders them, and when to stop.
#pragma once

#include "common/batch_runner.hpp"
#include "common/ledger.hpp"
#include "common/progress.hpp"
#include "common/team.hpp"

namespace coarea {

class SumsFile;

// A sample was not finite. That is a FAIL, not bad input. The message holds the replay command.
class FailedRender : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Render {
public:
    // Throws for any bad input or refusal, before anything is rendered.
    Render(Recipe recipe, Registry& registry, Workers& workers);

    // Called between steps, with the seconds that the next should take. It may throw. If it
    // returns true, a stop signal breaks that step off, which throws Stopped and leaves is_torn().
    using Pause = std::function<bool(double)>;

    // Renders until the film has `total` passes or `deadline`, on the now() clock, comes, but at
    // least one pass. Returns whether it reached `total`.
    bool advance(std::int64_t total, double deadline = infinity, const Pause& pause = {});

    // Goes back, or on, to a saved state of this very render. With no file, to the start.
    void restore(SumsFile* file);
    bool is_torn() const { return torn_; }  // its sums hold part of a step

    const Schedule& schedule() const { return ledger_.schedule; }
    std::int64_t passes() const { return schedule().passes(); }
    std::int64_t goal() const { return ledger_.goal; }
    double seconds() const { return ledger_.metadata.at("seconds").number(); }
    std::int64_t default_passes() const { return runner_.job().default_passes(); }
    int replicas() const { return recipe_.replicas; }
    int processes() const { return workers_.team() ? workers_.team()->size() : 1; }
    std::int64_t pixels() const { return runner_.window().area(); }
    double work() const;
    const BatchRunner& runner() const { return runner_; }
    std::vector<std::string> input_files() const;

    const Ledger& ledger() const { return ledger_; }
    const FilmSums& sums();  // of the whole team
    Film film() &;
    Film film() &&;

private:
    struct Drive;
    void reach(std::int64_t total, Drive& drive);
    void run(const Schedule::Step& step, const BatchRunner::Tick& tick);
    void hire_crew();
    double pace() const;  // seconds for each of its own passes, or 0 if unknown
    Node first_metadata(double setup_seconds) const;
    Film with_convergence(Film film) const;
    double record_convergence();  // returns the seconds that it took

    Recipe recipe_;
    Workers& workers_;
    double created_;
    BatchRunner runner_;
    Ledger ledger_;
    std::unique_ptr<Crew> crew_;
    bool scattered_ = false;  // the crew holds some of the sums
    bool torn_ = false;
    std::int64_t next_record_ = Film::max_groups;  // in passes
    std::int64_t resumed_ = 0;                     // the passes that came from a file
    // The passes that it has rendered in this process, and the seconds spent on them.
    std::vector<std::pair<std::int64_t, double>> history_{{0, 0}};
};

}  // namespace coarea
