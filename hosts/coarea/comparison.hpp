// What `compare` and `film ratio` have in common: an experiment of two films and one ratio gate.
#pragma once

#include "coarea/arguments.hpp"

namespace coarea {

std::vector<Option> with_ratio_options(std::vector<Option> own);
Node comparison(const Arguments& arguments, const Node& film_a, const Node& film_b);

}  // namespace coarea
