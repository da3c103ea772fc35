#include "common/schedule.hpp"

#include <doctest/doctest.h>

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

TEST_CASE("a timed render stops at a round number near what it can afford") {
    CHECK(roundest_total(4000, 4) == 4096);
    CHECK(roundest_total(3000, 4) == 3072);
    CHECK(roundest_total(5.2, 4) == 5);
}
