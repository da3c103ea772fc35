// One film being rendered: the scene, the integrator's job, and the sums so far.
#pragma once

#include <coarea/film_sums.hpp>
#include <coarea/registry.hpp>
#include <coarea/scene/scene.hpp>

#include "common/progress.hpp"
#include "common/recipe.hpp"
#include "common/workers.hpp"

namespace coarea {

// A sample was not finite. That is a FAIL, not bad input. The message holds the replay command.
class FailedRender : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Render {
public:
    // Throws for any bad input or refusal, before anything is rendered.
    Render(Recipe recipe, Registry& registry, Workers& workers);

    // Renders until the film has `total` passes or `deadline`, on the now() clock, comes, but at
    // least one pass. Returns whether it reached `total`. After a stop at the deadline, going on
    // would no longer give the bytes of one run with the same passes.
    bool advance(std::int64_t total, double deadline = infinity);

    std::int64_t passes() const { return passes_; }
    std::int64_t default_passes() const { return job_->default_passes(); }
    int replicas() const { return recipe_.replicas; }
    std::int64_t pixels() const { return task_.window.area(); }
    double work() const;
    const Scene& scene() const { return scene_; }
    std::vector<const Integrator*> integrators() const;  // the integrator, and all its members
    Node settings() const;  // what decides the film, besides the scene, the code and the passes
    Film film() const&;
    Film film() &&;

private:
    void round(std::int64_t total, Progress& progress, std::int64_t goal);
    void render_unit(const Batch& batch, std::size_t unit, int replica, std::int64_t total);
    std::vector<std::int64_t> passes_by_replica() const;
    Node convergence_point(Film film) const;
    double record_convergence();  // returns the seconds that it took
    Film described(Film film) const;

    Recipe recipe_;
    Workers& workers_;
    double created_;
    Scene scene_;
    std::unique_ptr<Integrator> integrator_;
    Node transport_;
    Task task_;
    std::unique_ptr<Job> job_;
    FilmSums sums_;
    std::int64_t passes_ = 0;
    double setup_seconds_ = 0;
    std::vector<Node> convergence_;
    std::int64_t next_record_ = Film::max_groups;                   // in passes
    std::vector<std::pair<std::int64_t, double>> history_{{0, 0}};  // passes, and seconds spent
};

}  // namespace coarea
