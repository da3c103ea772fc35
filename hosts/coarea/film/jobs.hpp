// The jobs of `coarea film`. docs/films.md defines every figure that they report.
#pragma once

#include "coarea/commands.hpp"
#include "coarea/film/invocation.hpp"

namespace coarea {

int film_stats(const Words& words);
int film_ratio(const Words& words);
int film_error(const Words& words);
int film_diff(const Words& words);
int film_chroma(const Words& words);
int film_variance(const Words& words);
int film_waist(const Words& words);
int film_png(const Words& words);
int film_hash(const Words& words);
int film_merge(const Words& words);

}  // namespace coarea
