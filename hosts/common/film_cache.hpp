// Lets a run take up the films that an earlier one left in its folder. See docs/experiments.md.
#pragma once

#include "common/render.hpp"

namespace coarea {

// The place of one film in the output folder, and a record of all that decided it.
class CachedFilm {
public:
    struct Place {
        std::string label;  // for messages
        std::string film, record;
    };
    struct Found {
        Film film;
        double work;
    };

    // `size` says how far the film is rendered. It has the key `time` if the clock decides that.
    CachedFilm(Place place, const Render& render, Registry& registry, const Node& size,
               int threads);

    // The stored film, if nothing that decided it has changed. Says which, on standard error.
    std::optional<Found> load() const;
    void say_anew(const std::string& reason) const;
    void store(const Film& film, double work) const;

private:
    std::vector<std::string> changes(const Node& stored) const;

    Place place_;
    Registry& registry_;
    Node causes_;
};

}  // namespace coarea
