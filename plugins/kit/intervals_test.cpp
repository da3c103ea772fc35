#include <coarea/kit/intervals.hpp>

#include <doctest/doctest.h>

using namespace coarea;

namespace {

Estimate around(double mean, double error) { return {mean, square(error), 31}; }

Verdict verdict(const Estimate& estimate, double truth = 1, double floor = 0) {
    return Judge().look({{estimate, Estimate::known(truth), 0.01, floor}});
}

}  // namespace

TEST_CASE("the interval against a known value is Student's") {
    const auto [low, high] = ratio_interval(around(2, 0.02), Estimate::known(2), 0.005);
    CHECK(high == doctest::Approx(1 + 0.01 * 2.744));  // t at 0.995 with 31 degrees of freedom
    CHECK(low == doctest::Approx(1 - 0.01 * 2.744));
}

TEST_CASE("a verdict needs the whole interval on one side of the tolerance") {
    CHECK(verdict(around(1.005, 0.001)) == Verdict::pass);
    CHECK(verdict(around(1.009, 0.001)) == Verdict::inconclusive);
    CHECK(verdict(around(1.012, 0.001)) == Verdict::inconclusive);
    CHECK(verdict(around(0.98, 0.001)) == Verdict::fail);
    CHECK(verdict(around(1, infinity)) == Verdict::inconclusive);
    CHECK(verdict(around(0.015, 0.0001), 0.01, 1) == Verdict::pass);  // dark
    CHECK(Judge().look({}) == Verdict::inconclusive);
}

TEST_CASE("a heavy tail cannot buy a confident verdict") {
    Estimate low = around(0.98, 0.001), close = around(1, 0.001);
    low.unseen = close.unseen = 0.005;
    CHECK(verdict(low) == Verdict::inconclusive);
    CHECK(verdict(close) == Verdict::inconclusive);
}

TEST_CASE("an empty tile does not FAIL while one lucky path could fill it") {
    Film film{Image::black(2, 1), std::vector<std::int64_t>(32, 2)};
    film.largest_weights = {0.01F, 0.01F};
    film.tiles = {{"lit", {0, 0, 1, 1}, 1, std::vector<Rgb>(32)},
                  {"empty", {1, 0, 1, 1}, 1, std::vector<Rgb>(32)}};
    const auto against_a_half = [&] {
        return Judge().look(
            {{Estimate::known(0.5), Estimate::of(film, film.tiles[1], 0), 0.01, 1}});
    };
    film.tiles[0].replicas[0] = Rgb::grey(32);
    CHECK(against_a_half() == Verdict::inconclusive);
    film.tiles[0].replicas.assign(32, Rgb::grey(1));
    CHECK(against_a_half() == Verdict::fail);
}
