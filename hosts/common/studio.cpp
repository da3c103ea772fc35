#include "common/studio.hpp"

#include <filesystem>

#include "common/checkpoints.hpp"
#include "common/clock.hpp"
#include "common/files.hpp"
#include "common/film_cache.hpp"
#include "common/merge.hpp"
#include "common/provenance.hpp"
#include "common/sums_file.hpp"

namespace coarea {
namespace {

constexpr int gate_replicas = 32;
constexpr double default_budget = 60;  // seconds, for each gate

std::vector<std::string> files_of(const Node& entry) {
    const Node& given = entry.at("files");
    std::vector<std::string> files;
    for (const Node& pattern : given.is_list() ? given.items() : std::vector{given}) {
        std::ranges::move(matching_files(pattern), std::back_inserter(files));
    }
    if (files.empty()) given.fail("files names no file");
    return files;
}

std::string key_of(const Node& film) { return film.is_map() ? to_json(film) : film.text(); }

}  // namespace

class Studio::Stored final : public Subject {
public:
    explicit Stored(Film film) : film_(std::move(film)) {}
    const Film& film() override { return film_; }
    bool grow() override { return false; }
    double work() const override { return 0; }

private:
    Film film_;
};

// With `passes` or `time` it is rendered once, to that size. Otherwise it grows on demand.
class Studio::Rendered final : public Subject {
public:
    Rendered(Studio& studio, const Node& entry, Recipe recipe)
        : studio_(studio), render_(std::move(recipe), studio.registry_, studio.workers_) {
        if (const Node* passes = entry.find("passes")) passes_ = passes->integer({1, max_passes});
        if (const Node* time = entry.find("time")) seconds_ = time->number(seconds_range);
        if (passes_ && seconds_) entry.at("time").fail("give passes or time, not both");
    }

    // From now on an earlier run's film may stand in for this one.
    void keep_at(CachedFilm::Place place) {
        const Node size = seconds_  ? Node::map({{"time", *seconds_}})
                          : passes_ ? Node::map({{"passes", *passes_}})
                                    : Node::map({{"at most", limit()}});
        checkpoints_.emplace(render_, checkpoint_of(place.film),
                             studio_.options_.checkpoint_interval);
        cache_.emplace(std::move(place), render_, studio_.registry_, size,
                       studio_.workers_.threads());
    }
    void store() {
        if (!cache_ || !film_ || reused_) return;
        cache_->store(*film_, work());
        checkpoints_->remove();
    }
    void save_checkpoint() {
        if (!checkpoints_ || !checkpoints_->is_on() || render_.is_torn()) return;
        if (render_.passes() == 0) return;
        checkpoints_->save();
        fmt::print(stderr, "{} passes: {}\n", render_.passes(), checkpoints_->file());
    }
    std::vector<std::string> input_files() const { return render_.input_files(); }

    const Film& film() override {
        if (cache_ && !std::exchange(looked_, true)) reused_ = cache_->load();
        if (reused_) return reused_->film;
        if (!started_) {
            start();
            if (passes_ || seconds_) {
                advance(passes_.value_or(max_passes),
                        now() + seconds_.value_or(infinity) - render_.seconds());
            } else {
                // A film that was stopped first gets the passes that its gate had asked for.
                const std::int64_t first =
                    std::max<std::int64_t>(render_.replicas(), render_.goal());
                advance(std::min(first, limit()), infinity);
            }
        }
        if (!film_ && failure_) throw FailedRender(*failure_);
        if (!film_) film_ = render_.film();
        return *film_;
    }

    bool grow() override {
        if (!started_) film();
        if (passes_ || seconds_) return false;
        const std::int64_t before = reused_ ? reused_->film.total_passes() : render_.passes();
        if (reused_) {
            if (before >= limit() || now() >= studio_.deadline_) return false;
            // A file holds means, from which the exact sums cannot be taken up again.
            if (!started_) {
                cache_->say_anew("a gate needs more passes");
                start();
            }
        }
        advance(std::min(std::max(2 * before, render_.goal()), limit()), studio_.deadline_);
        if (render_.passes() <= before) return false;
        reused_.reset();
        film_.reset();
        return true;
    }

    double work() const override { return reused_ ? reused_->work : render_.work(); }

private:
    std::int64_t limit() const { return studio_.options_.passes.value_or(max_passes); }

    // Takes up what a stopped run has left of this film.
    void start() {
        started_ = true;
        if (!checkpoints_) return;
        const std::string& file = checkpoints_->file();
        make_folder(std::filesystem::path(file).parent_path());
        if (!std::filesystem::exists(file)) return;
        const std::string obstacle = checkpoints_->obstacle(file, passes_.value_or(limit()));
        if (obstacle.empty()) return checkpoints_->resume(file);
        if (studio_.options_.resume) throw Error("{}: cannot resume: {}", file, obstacle);
        cache_->say_anew(obstacle);
    }

    void advance(std::int64_t total, double deadline) {
        if (failure_) throw FailedRender(*failure_);
        const auto stop_at_once = [](double /*seconds*/) { return true; };
        try {
            checkpoints_ ? checkpoints_->advance(total, deadline)
                         : render_.advance(total, deadline, stop_at_once);
        } catch (const FailedRender& failure) {
            failure_ = failure.what();
            throw;
        }
    }

    Studio& studio_;
    Render render_;
    std::optional<Checkpoints> checkpoints_;
    std::optional<std::int64_t> passes_;
    std::optional<double> seconds_;
    std::optional<Film> film_;
    std::optional<std::string> failure_;  // after which the sums are of no use
    std::optional<CachedFilm> cache_;
    std::optional<CachedFilm::Found> reused_;
    bool looked_ = false, started_ = false;
};

Studio::Studio(Node experiment, RunOptions options, Registry& registry, Workers& workers)
    : experiment_(std::move(experiment)),
      options_(std::move(options)),
      registry_(registry),
      workers_(workers) {
    if (experiment_.find("scene")) scene_ = scene_source(Node::map()).load();
}

Studio::~Studio() = default;

Node Studio::entry(const Node& film) const {
    const Node films = experiment_.get("films");
    const Node* found = film.is_map() ? &film : films.find(film.text());
    if (!found) {
        std::vector<std::string> names;
        for (const Node& each : films.entries()) names.push_back(each.key());
        film.fail("unknown film \"{}\"{}", film.text(), suggest(film.text(), names));
    }
    if (found->find("files")) {
        found->allow("a film made of files", {"files", "error", "standard_error"});
    } else {
        found->allow("a film", {"integrator", "scene", "transport", "set", "passes", "time", "seed",
                                "replicas", "files"});
    }
    return *found;
}

SceneSource Studio::scene_source(const Node& entry) const {
    SceneSource source{entry.find("scene") ? entry.at("scene") : experiment_.at("scene")};
    const auto add = [&source](const Node& values) {
        for (const Node& value : values.entries())
            source.overrides.emplace_back(value.key(), value);
    };
    // A film's own values are what set it apart from the others, so they come last.
    add(experiment_.get("set"));
    std::ranges::copy(options_.overrides, std::back_inserter(source.overrides));
    add(entry.get("set"));
    return source;
}

Recipe Studio::recipe(const Node& film, const Request& request) const {
    const Node own = entry(film);
    const auto setting = [&](const char* key, const Node& command_line, const Node& otherwise) {
        return own.get(key,
                       command_line.is_null() ? experiment_.get(key, otherwise) : command_line);
    };
    Recipe recipe{scene_source(own), own.get("integrator", "auto"),
                  setting("transport", options_.transport, {})};
    recipe.seed = setting("seed", options_.seed ? Node(*options_.seed) : Node(), 0).integer({0});
    if (request.stream != 0) {
        recipe.seed = static_cast<std::int64_t>(derive(recipe.seed, ~request.stream) >> 11);
    }
    recipe.replicas = static_cast<int>(
        setting("replicas", options_.replicas ? Node(*options_.replicas) : Node(), gate_replicas)
            .integer(replica_range));
    recipe.crop = options_.crop;
    recipe.regions = request.regions;
    recipe.record_convergence = !options_.out.empty();
    return recipe;
}

std::unique_ptr<Subject> Studio::open_again(const Node& film, const Request& request) {
    const Node own = entry(film);
    if (own.find("files")) {
        Film stored = merge_films(registry_, files_of(own), request.regions);
        for (const char* kind : {"error", "standard_error"}) {
            const Node* file = own.find(kind);
            if (!file) continue;
            const Image& error = stored.layers[kind] = read(file->file()).mean;
            if (error.bounds() != stored.mean.bounds()) file->fail("its size is not the film's");
        }
        return std::make_unique<Stored>(std::move(stored));
    }
    // A gate that makes up films of its own, which no file holds, grows them as it needs.
    const bool is_users = !film.is_map() || film.location().source;
    const bool inherits = is_users && !own.find("passes") && !own.find("time");
    return std::make_unique<Rendered>(*this, inherits ? experiment_ : own, recipe(film, request));
}

Subject& Studio::open(const Node& film, const Request& request) {
    const std::string key = key_of(film);
    for (const Opened& each : opened_) {
        if (each.key == key && each.request == request) return *each.subject;
    }
    auto subject = open_again(film, request);
    keep(*subject, film, std::ranges::count(opened_, key, &Opened::key));
    return *opened_.emplace_back(Opened{key, request, std::move(subject)}).subject;
}

void Studio::keep(Subject& subject, const Node& film, std::ptrdiff_t count) const {
    auto* rendered = dynamic_cast<Rendered*>(&subject);
    if (!rendered || options_.out.empty()) return;
    const std::string key = key_of(film);
    const std::string own = folder().for_reuse(key, count);
    const bool has_name = !film.is_map() && count == 0;
    rendered->keep_at({key, has_name ? folder().film(key) : own + ".exr", own + ".json"});
}

Rect Studio::frame(const Node& film) {
    const Node own = entry(film);
    if (own.find("files")) {
        return read_film(registry_, files_of(own).front(), Images::mean).mean.bounds();
    }
    if (options_.crop) return {0, 0, options_.crop->width, options_.crop->height};
    return Scene(scene_source(own).load(), registry_).camera().frame();
}

Film Studio::read(const std::string& file) { return read_film(registry_, file); }

std::vector<std::string> Studio::check() {
    start_budget();
    std::vector<std::string> inputs = named_files(experiment_);
    if (const auto& source = experiment_.location().source) inputs.push_back(*source);
    const Node films = experiment_.get("films");
    for (const Node& film : films.entries()) {
        if (entry(film.key()).find("files")) {
            std::ranges::move(files_of(film), std::back_inserter(inputs));
        } else {
            // Keeping it hashes its plugins now, before a long run gives time to rebuild them.
            const auto subject = open_again(film.key(), {});
            keep(*subject, film.key(), 0);
            std::ranges::move(static_cast<Rendered&>(*subject).input_files(),
                              std::back_inserter(inputs));
        }
    }
    return inputs;
}

void Studio::save_checkpoints() {
    for (const Opened& each : opened_) {
        if (auto* film = dynamic_cast<Rendered*>(each.subject.get())) film->save_checkpoint();
    }
}

void Studio::start_budget() {
    const Node* own = experiment_.find("budget");
    const double budget = own ? own->number(seconds_range) : default_budget;
    // A budget in passes is kept free of the clock, so that its verdict repeats.
    deadline_ = now() + options_.seconds.value_or(options_.passes ? infinity : budget);
}

void Studio::record(const std::string& gate, const Outcome& outcome) {
    figures_.set(gate, outcome.figures).set("verdict", to_string(outcome.verdict));
}

std::vector<std::string> Studio::rendered_films() const {
    std::vector<std::string> names;
    const Node films = experiment_.get("films");
    for (const Node& entry : films.entries()) {
        if (!entry.find("files")) names.push_back(entry.key());
    }
    return names;
}

void Studio::write_films() {
    for (const std::string& name : rendered_films()) {
        const auto used = std::ranges::find(opened_, name, &Opened::key);
        Subject& subject = used == opened_.end() ? open(name, {}) : *used->subject;
        try {
            FilmOutput(registry_, folder().film_picture(name)).write(subject.film());
        } catch (const FailedRender&) {
            if (used == opened_.end()) throw;  // otherwise its gate has reported it
        }
    }
    for (const Opened& each : opened_) {
        if (auto* rendered = dynamic_cast<Rendered*>(each.subject.get())) rendered->store();
    }
}

}  // namespace coarea
