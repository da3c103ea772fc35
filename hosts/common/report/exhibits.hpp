// The films of one point of a sweep, as the page shows them.
#pragma once

#include <coarea/gate.hpp>

#include "common/report/gallery.hpp"

namespace coarea {

class Exhibits {
public:
    // `film` is how the subject was opened. Returns its place among the exhibits.
    std::size_t add(const Node& film, Subject& subject);
    Subject* find(const std::string& name) const;  // the first opened under this name, or null

    // Call it once the films have stopped growing. A film whose render failed has only a name.
    Node json(Gallery& gallery) const;

private:
    struct Exhibit {
        Node film;
        Subject* subject;
    };
    std::vector<Exhibit> exhibits_;
};

}  // namespace coarea
