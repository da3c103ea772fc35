#include "common/deadline.hpp"

#include <algorithm>
#include <cmath>

namespace coarea {
namespace {

// To go on from a batch that was cut short, its passes are rendered twice more: once to take them
// back. New passes still get half the time, or a series of short runs would never add one.
double affordable_total(const Schedule& schedule, double spare) {
    const auto again = static_cast<double>(2 * schedule.cut_passes());
    const double added = std::max({0.0, spare - again, spare / 2});
    return std::min(static_cast<double>(schedule.passes()) + added, 1e15);
}

// The total near `affordable` that gives each replica the roundest binary number, since a
// low-discrepancy sequence is at its best after few, large powers of two. It may cost or save about
// 5% of this run's time.
std::int64_t roundest_total(double affordable, int replicas, std::int64_t resumed) {
    const double own = affordable - static_cast<double>(resumed);
    for (std::int64_t step = std::int64_t{replicas} << 32; step >= replicas; step /= 2) {
        const std::int64_t total = std::llround(affordable / static_cast<double>(step)) * step;
        // Just short of a power of two, the variance can be several times that at it.
        const double leeway = total == step ? 0.06 : 0.04;
        if (std::abs(static_cast<double>(total) - affordable) <= leeway * own) return total;
    }
    return std::llround(affordable);
}

}  // namespace

Leg next_leg(const Schedule& schedule, double spare, std::int64_t resumed) {
    const std::int64_t done = schedule.passes();
    const int replicas = schedule.replicas();
    // There is no pace yet, and every film has a pass.
    if (done == 0) return {1, false};

    const std::int64_t aim = roundest_total(affordable_total(schedule, spare), replicas, resumed);
    if (aim <= done) return {done, true};

    // A measured pace is trusted for about as many passes again, so a leg about doubles the film.
    // The first batches are of one pass, and a leg can end anywhere among them.
    if (done < replicas) return {std::min(aim, 2 * done + 2), false};
    // Later, ending within a round cuts batches short. As it is dear to go on from those, only the
    // last leg does so, and the others are of whole rounds.
    const std::int64_t round_end = schedule.after_rounds(1);
    if (aim < round_end) return {aim, true};
    const std::int64_t trusted = std::clamp(2 * done, round_end, aim);
    return {batch_start(trusted / replicas) * replicas, false};
}

}  // namespace coarea
