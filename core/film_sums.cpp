#include <coarea/plugin.hpp>

#include "film_sums_state.hpp"

namespace coarea {
namespace {

double to_double(Wide value) {
    const auto high = static_cast<std::int64_t>(value >> 63);
    const auto low = static_cast<std::int64_t>(value & std::numeric_limits<std::int64_t>::max());
    // A 128-bit conversion is a slow library call; cell sums alone can need it.
    if (high != value >> 63 || high < 0) return static_cast<double>(value);
    return static_cast<double>(high) * 0x1p63 + static_cast<double>(low);
}

template <class Value>
Rgb to_rgb(const Color<Value>& sums, double factor) {
    return Rgb{to_double(sums.r), to_double(sums.g), to_double(sums.b)} * factor;
}

// Makes an image row by row: the sum of some planes, over a number of passes.
class Developer {
public:
    Developer(Image& image, const Rect& window, std::vector<const SumPlane*> planes, double quanta,
              std::int64_t passes)
        : image_(image),
          planes_(std::move(planes)),
          factor_(1 / (quanta * static_cast<double>(passes))) {
        image = {window.width, window.height};
        image.pixels.reserve(window.area());
    }

    void add_row(int y) const {
        std::vector<const Color<PackedSum>*> rows;
        for (const SumPlane* plane : planes_) {
            if (const auto* row = plane->row(y)) rows.push_back(row);
        }
        const int width = image_.width;
        image_.pixels.resize(image_.pixels.size() + width);
        Rgbf* const out = &image_.at(0, y);
        for (int x = 0; x < width; ++x) {
            Color<Wide> total;
            for (const auto* row : rows) {
                total += Color<Wide>{row[x].r.value(), row[x].g.value(), row[x].b.value()};
            }
            out[x] = to_rgb(total, factor_).as<float>();
        }
    }

private:
    Image& image_;
    std::vector<const SumPlane*> planes_;
    double factor_;
};

std::vector<const SumPlane*> addresses(const std::deque<SumPlane>& planes) {
    std::vector<const SumPlane*> all;
    all.reserve(planes.size());
    for (const SumPlane& plane : planes) all.push_back(&plane);
    return all;
}

std::string full_name(const Declaration& declared) {
    return declared.owner().name() + "." + declared.name();
}

}  // namespace

FilmSums::FilmSums(Rect window, int replicas, double typical_radiance, std::vector<Region> regions)
    : state_(std::make_unique<State>()) {
    State& s = *state_;
    s.window = window;
    s.quanta = std::ldexp(1.0, 64 - std::ilogb(typical_radiance));
    s.cells = tile_grid(window.width, window.height);
    s.tile_count = s.cells.size();
    for (int tile = 0; tile < std::ssize(s.cells); ++tile) {
        const Rect& bounds = s.cells[tile].bounds;
        if (bounds.y == 0) s.tile_of_column.resize(bounds.x + bounds.width, tile);
        if (bounds.x == 0) s.tile_of_row.resize(bounds.y + bounds.height, tile);
    }
    std::ranges::move(regions, std::back_inserter(s.cells));
    s.cell_sums.assign(replicas, std::vector<Color<Wide>>(s.cells.size()));
    while (s.groups.size() < std::min<std::size_t>(replicas, Film::max_groups)) {
        s.groups.emplace_back(window);
    }
}

FilmSums::FilmSums(FilmSums&&) noexcept = default;

FilmSums::~FilmSums() = default;

void FilmSums::State::add(int replica, Sink& sink, int sign) {
    std::vector<Color<Wide>> terms(cells.size());
    // By value, or each would be read again after every store to a sum.
    groups[replica % groups.size()].add(
        sink.entries(), sign * quanta,
        [terms = std::span(terms), cells = cells.data(), columns = tile_of_column.data(),
         rows = tile_of_row.data(), tiles = tile_count](Pixel pixel, const Color<Wide>& term) {
            add_checked(terms[columns[pixel.x] + rows[pixel.y]], term);
            for (std::size_t region = tiles; region < terms.size(); ++region) {
                if (cells[region].contains(pixel)) add_checked(terms[region], term);
            }
        });

    const std::scoped_lock lock(mutex);
    for (std::size_t i = 0; i < terms.size(); ++i) add_checked(cell_sums[replica][i], terms[i]);
    for (const auto& [layer, entries] : sink.layers()) {
        SumPlane& plane = layers.try_emplace(full_name(*layer), window).first->second;
        plane.add(entries, sign * quanta, [](Pixel, const Color<Wide>&) {});
    }
    for (const auto& [counter, amount] : sink.counts()) {
        auto& [total, cost] = counts[full_name(*counter)];
        total = sign > 0 ? total + amount : total - amount;
        cost = counter->cost();
    }
}

void FilmSums::State::add_weights(const std::vector<float>& more) {
    if (more.empty()) return;
    const std::scoped_lock lock(mutex);
    weights.insert(weights.end(), more.begin(), more.end());
    threshold = keep_largest(weights);
}

void FilmSums::add(int replica, Sink& sink) {
    state_->add(replica, sink, 1);
    state_->add_weights(sink.weights());
}

void FilmSums::take_back(int replica, Sink& sink) {
    State& s = *state_;
    s.add(replica, sink, -1);
    const std::scoped_lock lock(s.mutex);
    for (const float weight : sink.weights()) {
        const auto kept = std::ranges::find(s.weights, weight);
        if (kept != s.weights.end()) s.weights.erase(kept);
    }
    s.threshold = 0;
}

void FilmSums::clear() {
    State& s = *state_;
    for (SumPlane& group : s.groups) group = SumPlane(s.window);
    for (auto& sums : s.cell_sums) std::ranges::fill(sums, Color<Wide>{});
    s.layers.clear();
    s.counts.clear();
    s.weights.clear();
    s.threshold = 0;
}

float FilmSums::weight_threshold() const { return state_->threshold; }

std::size_t FilmSums::replicas() const { return state_->cell_sums.size(); }

double FilmSums::work() const {
    double work = 0;
    for (const auto& [name, count] : state_->counts) {
        work += static_cast<double>(count.first) * count.second;
    }
    return work;
}

Node FilmSums::counters() const {
    Node counters = Node::map();
    for (const auto& [name, count] : state_->counts) counters.set(name, count.first);
    return counters;
}

Image FilmSums::mean(std::int64_t passes) const {
    const State& s = *state_;
    Image image;
    const Developer developer(image, s.window, addresses(s.groups), s.quanta, passes);
    for (int y = 0; y < s.window.height; ++y) developer.add_row(y);
    return image;
}

void FilmSums::State::develop_images(Film& film, bool release) {
    std::vector<Developer> developers{
        {film.mean, window, addresses(groups), quanta, film.total_passes()}};
    film.groups.resize(std::min(groups.size(), film.passes.size()));
    for (std::size_t g = 0; g < film.groups.size(); ++g) {
        developers.push_back({film.groups[g], window, {&groups[g]}, quanta, film.group_passes(g)});
    }
    for (const auto& [name, plane] : layers) {
        developers.push_back({film.layers[name], window, {&plane}, quanta, film.total_passes()});
    }
    for (int y = 0; y < window.height; ++y) {
        for (const Developer& developer : developers) developer.add_row(y);
        if (release && (y + 1) % SumPlane::band_rows == 0) {
            for (SumPlane& group : groups) group.release(y / SumPlane::band_rows);
        }
    }
}

Film FilmSums::State::develop(const std::vector<std::int64_t>& passes, bool release) {
    Film film;
    film.passes = passes;
    std::erase(film.passes, 0);
    film.largest_weights = weights;
    std::ranges::sort(film.largest_weights, std::greater());
    if (!weights.empty() && film.largest_weights[0] * quanta < 0x1p24) {
        throw Error(
            "the film's sums underflow: every sample is under 10^-12 of the scene's "
            "typical radiance");
    }
    develop_images(film, release);

    for (std::size_t i = 0; i < cells.size(); ++i) {
        Cell cell{cells[i].name, cells[i].bounds, cells[i].area()};
        for (std::size_t r = 0; r < film.passes.size(); ++r) {
            const double samples = static_cast<double>(cell.area) * static_cast<double>(passes[r]);
            cell.replicas.push_back(to_rgb(cell_sums[r][i], 1 / (quanta * samples)));
        }
        (i < tile_count ? film.tiles : film.regions).push_back(std::move(cell));
    }
    return film;
}

Film FilmSums::develop(const std::vector<std::int64_t>& passes) const& {
    Film film = state_->develop(passes, false);
    film.metadata.set("counters", counters());
    return film;
}

Film FilmSums::develop(const std::vector<std::int64_t>& passes) && {
    Film film = state_->develop(passes, true);
    film.metadata.set("counters", counters());
    return film;
}

}  // namespace coarea
