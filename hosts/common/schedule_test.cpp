#include "common/schedule.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <random>
#include <set>

#include "common/deadline.hpp"

using namespace coarea;

TEST_CASE("every index of a batch gives the same end, and powers of two are ends") {
    std::int64_t power = 1;
    for (std::int64_t first = 0; first < 100'000;) {
        const std::int64_t end = batch_end(first);
        REQUIRE(end > first);
        REQUIRE(batch_end(end - 1) == end);
        REQUIRE(end <= power);
        if (end == power) power *= 2;
        first = end;
    }
}

TEST_CASE("replicas share the passes evenly") {
    CHECK(replica_passes(10, 0, 4) == 3);
    CHECK(replica_passes(10, 1, 4) == 3);
    CHECK(replica_passes(10, 2, 4) == 2);
    CHECK(replica_passes(1, 1, 4) == 0);
}

namespace {

struct Timed {
    std::int64_t total, rendered;
};

// A render that has `resumed` passes, and is given the time of `budget` more.
Timed timed_render(double budget, int replicas = 4, std::int64_t resumed = 0) {
    constexpr std::size_t all = -1;
    Schedule schedule = Schedule(replicas, {}).next(resumed, all, true).after;
    std::int64_t rendered = 0;
    for (bool is_last = false; !is_last;) {
        const Leg leg = next_leg(schedule, budget - static_cast<double>(rendered), resumed);
        const Schedule::Step step = schedule.next(leg.total, all, true);
        is_last = leg.is_last;
        rendered += step.passes_to_render();
        schedule = step.after;
    }
    return {schedule.passes(), rendered};
}

}  // namespace

TEST_CASE("a timed render stops at a round number near what it can afford") {
    CHECK(timed_render(4000).total == 4096);
    CHECK(timed_render(3880).total == 4096);
    CHECK(timed_render(3000).total == 3072);
    CHECK(timed_render(5.2).total == 5);
    CHECK(timed_render(0.1).total == 1);
    CHECK(timed_render(-3).total == 1);
}

TEST_CASE("a timed render is within 6% or half a pass of its time, and renders nothing twice") {
    for (const int replicas : {1, 3, 4, 32}) {
        for (int step = 0; step < 160; ++step) {
            const double budget = std::pow(1.07, step);
            const auto [total, rendered] = timed_render(budget, replicas);
            REQUIRE(rendered == total);
            REQUIRE(std::abs(static_cast<double>(total) - budget) <= std::max(0.5, 0.06 * budget));
        }
    }
}

TEST_CASE("a resumed render keeps to the time that it adds") {
    CHECK(timed_render(200, 4, 30'720).rendered == 192);  // though 32,768 is within 6% of the total
    CHECK(timed_render(2000, 4, 30'720).total == 32'768);
    // Each replica has 36 passes of a batch of 64.
    CHECK(timed_render(700, 4, 400).rendered == doctest::Approx(700).epsilon(0.06));
    CHECK(timed_render(40, 4, 400).total == 420);
}

TEST_CASE("however shards stop and go on, they end with the batches of one run") {
    using Batches = std::multiset<std::array<std::int64_t, 3>>;
    const auto run = [](Schedule& schedule, std::int64_t total, std::size_t most, Batches& held) {
        while (schedule.passes() < total) {
            const Schedule::Step step = schedule.next(total, most, true);
            REQUIRE(step.added.size() <= most);
            REQUIRE(step.after.passes() > schedule.passes());
            for (const Stretch& s : step.taken_back) {
                REQUIRE(held.erase({s.replica, s.first, s.count}) == 1);
            }
            for (const Stretch& s : step.added) held.insert({s.replica, s.first, s.count});
            schedule = step.after;
        }
    };
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        const int replicas = 1 + static_cast<int>(random() % 9);
        const int shards = 1 + static_cast<int>(random() % 12);
        const auto total = static_cast<std::int64_t>(1 + random() % (2U << trial % 16));
        Batches whole, parts;
        Schedule alone(replicas, {});
        run(alone, total, replicas, whole);
        std::int64_t rendered = 0;
        for (int index = 0; index < shards; ++index) {
            Schedule shard(replicas, {index, shards});
            run(shard, static_cast<std::int64_t>(random() % total), 1 + random() % 5, parts);
            run(shard, total, 1 + random() % 5, parts);
            rendered += shard.own_passes();
        }
        REQUIRE(parts == whole);
        REQUIRE(rendered == total);
        REQUIRE(alone.least_total() == total);
    }
}
