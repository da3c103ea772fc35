// How far a render with a deadline goes. The clock chooses only the number of passes, so the film
// is the one that --passes gives for that number.
#pragma once

#include "common/schedule.hpp"

namespace coarea {

// A stretch of a timed render, after which the clock is read again.
struct Leg {
    std::int64_t total;  // the passes that the film then has
    bool is_last;
};

// The time left is enough for `spare` more passes, at the pace so far. `resumed` of the film's
// passes were rendered by an earlier run.
Leg next_leg(const Schedule& schedule, double spare, std::int64_t resumed);

}  // namespace coarea
