// A film in the making. Each unit's output is rounded once to fixed point, and integer sums do
// not depend on their order: so threads, shards and restarts cannot change a byte.
#pragma once

#include <coarea/film.hpp>
#include <coarea/sink.hpp>

namespace coarea {

class FilmSums {
public:
    // The sums resolve 2^-64 of `typical_radiance`, and hold 2^47 times it. Beyond either end
    // there is an error. Regions are relative to the window, as is the film.
    FilmSums(Rect window, int replicas, double typical_radiance, std::vector<Region> regions = {});
    FilmSums(const FilmSums&) = delete;
    FilmSums& operator=(const FilmSums&) = delete;
    ~FilmSums();

    // These two may be called from many threads.
    void add(int replica, Sink& sink);
    float weight_threshold() const;

    double work() const;  // the counters, weighted by their costs
    // `passes` gives the passes done by each replica.
    Film develop(const std::vector<std::int64_t>& passes) const&;
    Film develop(const std::vector<std::int64_t>& passes) &&;  // frees the sums as it goes

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace coarea
