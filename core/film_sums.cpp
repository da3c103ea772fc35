#include <coarea/film_sums.hpp>
#include <coarea/plugin.hpp>

#include <atomic>
#include <deque>
#include <mutex>
#include <numeric>

#include "fixed_point.hpp"

namespace coarea {
namespace {

using Entries = std::vector<Sink::Entry>;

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

// Full-size sums, in bands of rows that are locked, allocated and freed one by one.
class Plane {
public:
    static constexpr int band_rows = 32;

    explicit Plane(Rect window)
        : window_(window), bands_((window.height + band_rows - 1) / band_rows) {}

    // Calls `also(pixel, term)` for each entry, with the pixel relative to the window.
    template <class Also>
    void add(const Entries& entries, double quanta, const Also& also) {
        const auto band_of = [&](const auto& e) { return (e.pixel.y - window_.y) / band_rows; };
        std::vector<std::uint32_t> starts(bands_.size() + 1), order(entries.size());
        for (const auto& entry : entries) ++starts[band_of(entry)];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::size_t i = entries.size(); i-- > 0;) order[--starts[band_of(entries[i])]] = i;

        for (std::size_t index = 0; index < bands_.size(); ++index) {
            if (starts[index] == starts[index + 1]) continue;
            Band& band = bands_[index];
            const std::scoped_lock lock(band.mutex);
            band.sums.resize(static_cast<std::size_t>(window_.width) * band_rows);
            for (std::size_t i = starts[index]; i < starts[index + 1]; ++i) {
                const auto& [absolute, value] = entries[order[i]];
                const Pixel ahead =
                    entries[order[std::min<std::size_t>(i + 32, starts[index + 1] - 1)]].pixel;
                __builtin_prefetch(&band.sums[offset({ahead.x - window_.x, ahead.y - window_.y})]);
                if (!std::isfinite(value.sum())) throw NonFiniteSample(absolute);
                const Pixel pixel{absolute.x - window_.x, absolute.y - window_.y};
                const Color<Wide> term{to_fixed(value.r * quanta), to_fixed(value.g * quanta),
                                       to_fixed(value.b * quanta)};
                auto& sum = band.sums[offset(pixel)];
                sum.r.add(term.r);
                sum.g.add(term.g);
                sum.b.add(term.b);
                also(pixel, term);
            }
        }
    }

    Color<Wide> at(Pixel pixel) const {
        const auto& sums = bands_[pixel.y / band_rows].sums;
        if (sums.empty()) return {};
        const auto& sum = sums[offset(pixel)];
        return {sum.r.value(), sum.g.value(), sum.b.value()};
    }
    void release(int row) { bands_[row / band_rows].sums = std::vector<Color<PackedSum>>(); }

private:
    struct Band {
        std::mutex mutex;
        std::vector<Color<PackedSum>> sums;
    };
    std::size_t offset(Pixel pixel) const {
        return static_cast<std::size_t>(pixel.y % band_rows) * window_.width + pixel.x;
    }

    Rect window_;
    std::vector<Band> bands_;
};

std::string full_name(const Declaration& declared) {
    return declared.owner().name() + "." + declared.name();
}

}  // namespace

struct FilmSums::State {
    Rect window;
    double quanta;              // per unit of radiance
    std::vector<Region> cells;  // the tiles, then the regions
    std::size_t tile_count;
    std::vector<int> tile_of_column, tile_of_row;  // their sum is a pixel's tile
    std::deque<Plane> groups;
    std::atomic<float> threshold;

    std::mutex mutex;                                 // guards the rest
    std::vector<std::vector<Color<Wide>>> cell_sums;  // by replica, then cell
    std::map<std::string, Plane> layers;
    std::map<std::string, std::pair<std::uint64_t, double>> counts;  // with their costs
    std::vector<float> weights;

    Image reserved() const {
        Image image{window.width, window.height};
        image.pixels.reserve(window.area());
        return image;
    }
    void develop_images(Film& film, bool release);
    Film develop(const std::vector<std::int64_t>& passes, bool release);
};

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

FilmSums::~FilmSums() = default;

void FilmSums::add(int replica, Sink& sink) {
    State& s = *state_;
    const auto accumulate = [](Color<Wide>& sum, const Color<Wide>& term) {
        add_checked(sum.r, term.r);
        add_checked(sum.g, term.g);
        add_checked(sum.b, term.b);
    };
    std::vector<Color<Wide>> cells(s.cells.size());
    s.groups[replica % s.groups.size()].add(
        sink.entries(), s.quanta, [&](Pixel pixel, const Color<Wide>& term) {
            accumulate(cells[s.tile_of_column[pixel.x] + s.tile_of_row[pixel.y]], term);
            for (std::size_t region = s.tile_count; region < cells.size(); ++region) {
                if (s.cells[region].contains(pixel)) accumulate(cells[region], term);
            }
        });

    const std::scoped_lock lock(s.mutex);
    for (std::size_t i = 0; i < cells.size(); ++i) accumulate(s.cell_sums[replica][i], cells[i]);
    for (const auto& [layer, entries] : sink.layers()) {
        Plane& plane = s.layers.try_emplace(full_name(*layer), s.window).first->second;
        plane.add(entries, s.quanta, [](Pixel, const Color<Wide>&) {});
    }
    for (const auto& [counter, amount] : sink.counts()) {
        auto& [total, cost] = s.counts[full_name(*counter)];
        total += amount;
        cost = counter->cost();
    }
    if (!sink.weights().empty()) {
        s.weights.insert(s.weights.end(), sink.weights().begin(), sink.weights().end());
        s.threshold = keep_largest(s.weights);
    }
}

float FilmSums::weight_threshold() const { return state_->threshold; }

double FilmSums::work() const {
    double work = 0;
    for (const auto& [name, count] : state_->counts) {
        work += static_cast<double>(count.first) * count.second;
    }
    return work;
}

void FilmSums::State::develop_images(Film& film, bool release) {
    const auto per_pass = [&](std::int64_t n) { return 1 / (quanta * static_cast<double>(n)); };
    const double overall = per_pass(film.total_passes());
    film.mean = reserved();
    film.groups.resize(std::min(groups.size(), film.passes.size()));
    std::vector<double> factors;
    for (Image& group : film.groups) {
        group = reserved();
        factors.push_back(per_pass(film.group_passes(factors.size())));
    }
    for (int y = 0; y < window.height; ++y) {
        for (int x = 0; x < window.width; ++x) {
            Color<Wide> total;
            for (std::size_t g = 0; g < film.groups.size(); ++g) {
                const Color<Wide> sum = groups[g].at({x, y});
                film.groups[g].pixels.push_back(to_rgb(sum, factors[g]).as<float>());
                total += sum;
            }
            film.mean.pixels.push_back(to_rgb(total, overall).as<float>());
        }
        if (release && (y + 1) % Plane::band_rows == 0) {
            for (Plane& group : groups) group.release(y);
        }
    }
    for (const auto& [name, plane] : layers) {
        Image& image = film.layers[name] = Image::black(window.width, window.height);
        for (int y = 0; y < window.height; ++y) {
            for (int x = 0; x < window.width; ++x) {
                image.at(x, y) = to_rgb(plane.at({x, y}), overall).as<float>();
            }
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
    Node& counters = film.metadata.set("counters", Node::map());
    for (const auto& [name, count] : counts) counters.set(name, count.first);
    return film;
}

Film FilmSums::develop(const std::vector<std::int64_t>& passes) const& {
    return state_->develop(passes, false);
}

Film FilmSums::develop(const std::vector<std::int64_t>& passes) && {
    return state_->develop(passes, true);
}

}  // namespace coarea
