// How passes are cut into batches, and the batches dealt to shards. Pass p of a render belongs to
// replica p % K.
#pragma once

#include <cstdint>
#include <vector>

namespace coarea {

// Where the batch starts and ends that holds a replica's pass `index`. A unit sums its batch in
// floating point, so these cuts must not depend on the passes asked for, or on the clock.
std::int64_t batch_start(std::int64_t index);
std::int64_t batch_end(std::int64_t index);

// The passes that a replica has when the render has `total`.
inline std::int64_t replica_passes(std::int64_t total, int replica, int replicas) {
    return (total + replicas - 1 - replica) / replicas;
}

// Batches are numbered round by round, and shard I of N renders every Nth, from number I.
struct Shard {
    static constexpr int most = 100'000;

    int index = 0, count = 1;
};

// Some passes of one replica, within one batch.
struct Stretch {
    int replica;
    std::int64_t first, count;
};

// How far a render has come.
struct Schedule {
    struct Step;

    Schedule(int replicas, Shard own) : shard(own), reached(replicas), rendered(replicas) {}

    // The next batches of this shard on the way to `total` passes: up to `most` of them. With
    // `whole`, a batch that was cut short is begun again, so that the cut leaves no trace.
    Step next(std::int64_t total, std::size_t most, bool whole) const;

    int replicas() const { return static_cast<int>(reached.size()); }
    std::int64_t passes() const;       // of all shards together
    std::int64_t own_passes() const;   // of this one
    std::int64_t least_total() const;  // that leaves no replica with too many
    std::int64_t cut_passes() const;   // in batches that were cut short
    // The total after this many more rounds, in each of which every replica ends a batch.
    std::int64_t after_rounds(int rounds) const;

    Shard shard;
    std::vector<std::int64_t> reached;   // by each replica, counting other shards' batches
    std::vector<std::int64_t> rendered;  // of those, by this shard
};

struct Schedule::Step {
    std::vector<Stretch> taken_back, added;
    Schedule after;

    std::int64_t passes_to_render() const;  // taking one back costs as much as adding it
};

}  // namespace coarea
