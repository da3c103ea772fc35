#include "common/schedule.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace coarea {
namespace {

constexpr std::int64_t largest_batch = 256;

// Sizes double up to 64, so that the first batches are quick, and then grow slowly.
std::int64_t batch_size(std::int64_t index) {
    const auto octave =
        static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(index)));
    return std::clamp<std::int64_t>(octave, 1,
                                    std::clamp<std::int64_t>(octave / 8, 64, largest_batch));
}

std::int64_t batches_before(std::int64_t start) {
    std::int64_t count = 0, index = 0;
    for (; index < start && batch_size(index) < largest_batch; index = batch_end(index)) ++count;
    return count + (start - index) / largest_batch;
}

}  // namespace

std::int64_t batch_start(std::int64_t index) { return index - index % batch_size(index); }

std::int64_t batch_end(std::int64_t index) { return batch_start(index) + batch_size(index); }

Schedule::Step Schedule::next(std::int64_t total, std::size_t most, bool whole) const {
    Step step{{}, {}, *this};
    for (std::int64_t start = batch_start(std::ranges::min(reached));
         start < replica_passes(total, 0, replicas()); start = batch_end(start)) {
        const std::int64_t earlier = batches_before(start) * replicas();
        for (int r = 0; r < replicas(); ++r) {
            const std::int64_t from = step.after.reached[r];
            const std::int64_t end =
                std::min(batch_end(start), replica_passes(total, r, replicas()));
            if (from >= end) continue;
            if ((earlier + r) % shard.count == shard.index) {
                if (step.added.size() == most) return step;
                const std::int64_t first = whole ? start : from;
                if (first < from) step.taken_back.push_back({r, first, from - first});
                step.added.push_back({r, first, end - first});
                step.after.rendered[r] += end - from;
            }
            step.after.reached[r] = end;
        }
    }
    return step;
}

std::int64_t Schedule::Step::passes_to_render() const {
    std::int64_t passes = 0;
    for (const Stretch& stretch : taken_back) passes += stretch.count;
    for (const Stretch& stretch : added) passes += stretch.count;
    return passes;
}

std::int64_t Schedule::passes() const { return std::reduce(reached.begin(), reached.end()); }

std::int64_t Schedule::own_passes() const { return std::reduce(rendered.begin(), rendered.end()); }

std::int64_t Schedule::least_total() const {
    std::int64_t total = 0;
    for (int r = 0; r < replicas(); ++r) {
        total = std::max(total, (reached[r] - 1) * replicas() + r + 1);
    }
    return total;
}

std::int64_t Schedule::cut_passes() const {
    std::int64_t cut = 0;
    for (const std::int64_t end : reached) cut += end - batch_start(end);
    return cut;
}

std::int64_t Schedule::after_rounds(int rounds) const {
    std::int64_t end = std::ranges::min(reached);
    for (int round = 0; round < rounds; ++round) end = batch_end(end);
    return end * replicas();
}

}  // namespace coarea
