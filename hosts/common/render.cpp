#include "common/render.hpp"

#include <coarea/blame.hpp>
#include <coarea/digest.hpp>
#include <coarea/scene/coverage.hpp>

#include <atomic>

#include "common/clock.hpp"
#include "common/noise.hpp"
#include "common/schedule.hpp"

namespace coarea {
namespace {

PathSet paths_of(const Scene& scene, const Node& transport) {
    const std::string& expression = transport.text();
    try {
        return scene.paths(expression);
    } catch (const Error& error) {
        transport.fail("{}", error.what());
    }
}

Rect window_of(const Recipe& recipe, const Camera& camera) {
    const Rect window = recipe.trace ? Rect{recipe.trace->x, recipe.trace->y, 1, 1}
                                     : recipe.crop.value_or(camera.frame());
    if (window.area() == 0 || window.overlap(camera.frame()) != window) {
        throw Error("{} is not within the {} x {} film", recipe.trace ? "--trace" : "--crop",
                    camera.width, camera.height);
    }
    return window;
}

}  // namespace

Render::Render(Recipe recipe, Registry& registry, Workers& workers)
    : recipe_(std::move(recipe)),
      workers_(workers),
      created_(now()),
      scene_(recipe_.scene.load(), registry),
      integrator_(registry.make<Integrator>(recipe_.integrator)),
      transport_(recipe_.transport.is_null() ? scene_.transport() : recipe_.transport),
      task_{scene_, paths_of(scene_, transport_), window_of(recipe_, scene_.camera())},
      sums_(task_.window, recipe_.replicas, scene_.typical_radiance(), recipe_.regions) {
    require_coverage(*integrator_, scene_, task_.paths, registry);
    job_ = call_plugin(*integrator_, "start()", [&] { return integrator_->start(task_); });
    setup_seconds_ = now() - created_;
}

bool Render::advance(std::int64_t total, double deadline) {
    Progress progress(integrator_->name(), deadline);
    const int replicas = recipe_.replicas;
    while (passes_ < total) {
        deadline += record_convergence();
        const std::int64_t boundary = std::min(total, batch_end(passes_ / replicas) * replicas);
        if (deadline == infinity) {
            round(boundary, progress, total);
        } else if (passes_ == 0) {
            round(1, progress, total);  // one pass, to learn its cost
        } else {
            // The pace over the latter half of the work so far.
            auto earlier = history_.rbegin();
            while (2 * earlier->first > passes_) ++earlier;
            const double pace = (history_.back().second - earlier->second) /
                                static_cast<double>(passes_ - earlier->first);
            const double affordable = static_cast<double>(passes_) + (deadline - now()) / pace;
            std::int64_t goal = roundest_total(std::clamp(affordable, 0.0, 1e15), replicas);
            // Batches of one pass are never cut short, so the pace can be measured again.
            const bool can_go_on = goal >= boundary || passes_ < replicas;
            if (goal <= passes_) return false;
            if (passes_ < replicas) goal = std::min(goal, 2 * passes_ + 2);
            round(std::min(goal, boundary), progress, total);
            if (!can_go_on) return false;
        }
    }
    return true;
}

Node Render::convergence_point(Film film) const {
    return Node::map({{"passes", passes_},
                      {"seconds", history_.back().second},
                      {"noise", noise_level(std::move(film))}});
}

double Render::record_convergence() {
    if (!recipe_.record_convergence || passes_ < next_record_) return 0;
    const double start = now();
    convergence_.push_back(convergence_point(sums_.develop(passes_by_replica())));
    next_record_ = 2 * passes_;
    return now() - start;
}

void Render::round(std::int64_t total, Progress& progress, std::int64_t goal) {
    const double start = now();
    const int replicas = recipe_.replicas;
    const auto spread = [&](std::size_t count, const std::function<void(std::size_t)>& work) {
        if (!job_->wants_one_worker() && !recipe_.trace) return workers_.run(count, work);
        for (std::size_t i = 0; i < count; ++i) work(i);
    };

    std::vector<std::unique_ptr<Batch>> batches(replicas);
    spread(replicas, [&](std::size_t r) {
        const std::int64_t first = replica_passes(passes_, static_cast<int>(r), replicas);
        const std::int64_t count = replica_passes(total, static_cast<int>(r), replicas) - first;
        if (count == 0) return;
        batches[r] = call_plugin(*integrator_, "prepare()", [&] {
            return job_->prepare({derive(recipe_.seed, r), first, count});
        });
    });
    std::vector<std::size_t> starts{0};
    for (const auto& batch : batches)
        starts.push_back(starts.back() + (batch ? batch->units() : 0));

    std::atomic<std::size_t> finished = 0;
    spread(starts.back(), [&](std::size_t i) {
        const auto r = static_cast<int>(std::ranges::upper_bound(starts, i) - starts.begin() - 1);
        render_unit(*batches[r], i - starts[r], r, total);
        const double share = static_cast<double>(++finished) / static_cast<double>(starts.back());
        progress.show(std::lerp(passes_, total, share) / static_cast<double>(goal));
    });
    passes_ = total;
    history_.emplace_back(passes_, history_.back().second + now() - start);
}

void Render::render_unit(const Batch& batch, std::size_t unit, int replica, std::int64_t total) {
    try {
        Sink sink(task_.window, sums_.weight_threshold(), recipe_.trace);
        call_plugin(*integrator_, "render()", [&] { batch.render(unit, sink); });
        for (const std::string& line : sink.lines()) fmt::print("replica {} {}\n", replica, line);
        sums_.add(replica, sink);
    } catch (const NonFiniteSample& sample) {
        throw FailedRender(fmt::format("{}: {}. To replay it:\n  {}", integrator_->name(),
                                       sample.what(), recipe_.replay_command(total, sample.pixel)));
    }
}

double Render::work() const {
    const double counted = sums_.work();
    return counted > 0 ? counted
                       : Counter::cost_of_uncounted_sample *
                             static_cast<double>(passes_ * task_.window.area());
}

std::vector<const Integrator*> Render::integrators() const {
    return participants(*integrator_, *job_);
}

Node Render::settings() const {
    const auto listed = [](const Rect& r) { return Node::list({r.x, r.y, r.width, r.height}); };
    Node all = Node::list({transport_, listed(task_.window), recipe_.seed, recipe_.replicas});
    all.push(job_->plan());
    for (const Integrator* each : integrators()) all.push(each->settings());
    for (const auto& [name, bounds, mask] : recipe_.regions) {
        all.push(Node::list({name, listed(bounds), digest(std::string(mask.begin(), mask.end()))}));
    }
    return all;
}

std::vector<std::int64_t> Render::passes_by_replica() const {
    std::vector<std::int64_t> passes(recipe_.replicas);
    for (int r = 0; r < recipe_.replicas; ++r) {
        passes[r] = replica_passes(passes_, r, recipe_.replicas);
    }
    return passes;
}

Film Render::film() const& { return described(sums_.develop(passes_by_replica())); }

Film Render::film() && { return described(std::move(sums_).develop(passes_by_replica())); }

Film Render::described(Film film) const {
    Bias bias = Bias::unbiased;
    std::set<std::string> parts;
    Node builds = Node::map();
    for (const Integrator* each : integrators()) {
        bias = std::max(bias, each->covers().bias);
        parts.insert(each->parts().begin(), each->parts().end());
        builds.set(each->name(), each->build());
    }
    const auto [x, y, width, height] = task_.window;
    const Node integral = Node::map({{"scene", scene_.identity()},
                                     {"paths", task_.paths.digest()},
                                     {"window", Node::list({x, y, width, height})}});
    const Node counters = film.metadata.at("counters");
    film.metadata = Node::map({{"integrator", integrator_->settings()},
                               {"plan", job_->plan()},
                               {"bias", to_string(bias)},
                               {"transport", transport_},
                               {"seed", recipe_.seed},
                               {"passes", passes_},
                               {"replicas", recipe_.replicas},
                               {"build", COAREA_VERSION ", compiler " __VERSION__},
                               {"instruction_sets", builds},
                               {"parts", Node::list_of(parts)},
                               {"threads", workers_.threads()},
                               {"setup_seconds", setup_seconds_},
                               {"seconds", history_.back().second},
                               {"counters", counters},
                               {"integral", integral},
                               {"fingerprint", digest(to_json(integral))}});
    if (recipe_.record_convergence) {
        film.metadata.set("convergence", Node::list(convergence_)).push(convergence_point(film));
    }
    return film;
}

}  // namespace coarea
