// An experiment's `reference:` and `crops:`: errors, insets and error maps. See docs/reports.md.
#pragma once

#include <coarea/gate.hpp>
#include <coarea/registry.hpp>

#include "common/report/gallery.hpp"

namespace coarea {

using NamedFilms = std::vector<std::pair<std::string, const Film*>>;

class Figures {
public:
    // Checks both keys against the experiment's films, without rendering.
    Figures(const Node& experiment, Bench& bench);

    bool wanted() const { return reference_ || views_.size() > 1; }
    const std::optional<std::string>& reference() const { return reference_; }
    // The exposure that suits the reference, or else the first film.
    double gain(const NamedFilms& films) const;

    // The error figures of each film but the reference, as {name, reference, figures}.
    std::vector<Node> errors(const NamedFilms& films) const;
    // Writes the pictures below `folder`, and returns them as the page needs them.
    Node draw(const NamedFilms& films, double gain, const std::string& folder, Registry& registry,
              Gallery& gallery) const;

private:
    const Film* reference_among(const NamedFilms& films) const;

    std::optional<std::string> reference_;
    std::vector<Region> views_;  // the frame, then the crops
};

}  // namespace coarea
