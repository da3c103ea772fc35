// Finds a figure by its dot path.
#pragma once

#include <coarea/gate.hpp>

namespace coarea {

// The gate then cannot apply.
class NotReported : public Error {
public:
    using Error::Error;
};

// Among the earlier gates' figures if `film` is null. Otherwise in the film's metadata, or in a
// measure of it: `work`, `stats`, `variance`, `waist` or `diff`. `against` is the second film of
// the last two.
Node read_figure(Bench& bench, const Node& path, const Node& film, const Node& against);

}  // namespace coarea
