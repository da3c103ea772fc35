// How passes are cut into batches. Pass p of a render belongs to replica p % K.
#pragma once

#include <cstdint>

namespace coarea {

// Where the batch ends that holds a replica's pass `index`. A unit sums its batch in floating
// point, so these cuts must not depend on the passes asked for, or on the clock.
std::int64_t batch_end(std::int64_t index);

// The passes that a replica has when the render has `total`.
inline std::int64_t replica_passes(std::int64_t total, int replica, int replicas) {
    return (total + replicas - 1 - replica) / replicas;
}

// The total within about 4% of `affordable` that gives each replica the roundest binary number,
// since a low-discrepancy sequence is at its best after few, large powers of two.
std::int64_t roundest_total(double affordable, int replicas);

}  // namespace coarea
