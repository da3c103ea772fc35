#include <coarea/kit/fold.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

using namespace coarea;

namespace {

// The integrals of 1 / J and x / J over the pixel. Each stretch between roots is mapped with a
// cosine, which removes the singularities at its ends.
std::pair<double, double> by_quadrature(double a, double b, double c) {
    std::vector<double> cuts{-0.5, 0.5};
    const double root = std::sqrt(b * b - a * c);
    for (const double cut : {c / (-b - root), c / (-b + root), -b / a}) {
        if (std::abs(cut) < 0.5) cuts.push_back(cut);
    }
    std::ranges::sort(cuts);
    constexpr int steps = 20'000;
    double measure = 0, moment = 0;
    for (std::size_t piece = 0; piece + 1 < cuts.size(); ++piece) {
        const double half = (cuts[piece + 1] - cuts[piece]) / 2;
        for (int i = 0; i < steps; ++i) {
            const double angle = pi * (i + 0.5) / steps,
                         x = cuts[piece] + half * (1 - std::cos(angle));
            const double squared = a * x * x + 2 * b * x + c;
            const double term =
                squared > 0 ? half * std::sin(angle) * pi / steps / sqrt(squared) : 0;
            measure += term;
            moment += x * term;
        }
    }
    return {measure, moment};
}

}  // namespace

TEST_CASE("the warp has the measure and the mean of 1 / J, for every shape of J^2") {
    const std::vector<std::array<float, 3>> quadratics{
        {0, 1, 0.2F},      {1e-6F, -1, 0.2F},    {-1e-6F, 1, 0.2F},  {0, 0, 2},
        {-1, 0.1F, 0.02F}, {-1, 0.1F, -0.0099F}, {-1, 0.6F, 0.1F},   {-1, 0.1F, 3},
        {1, 0.1F, -0.02F}, {1, -0.1F, 0.0099F},  {1, 0.1F, 0.0101F}, {1, 2, 5},
        {1, -0.7F, 0.2F},  {-1, 0, -1},          {1, 0, -1}};
    for (const float scale : {1e-10F, 1.0F, 1e10F}) {
        for (const auto& quadratic : quadratics) {
            const float a = quadratic[0], b = quadratic[1], c = quadratic[2];
            CAPTURE(a);
            CAPTURE(b);
            CAPTURE(c);
            const auto [measure, moment] = by_quadrature(a, b, c);
            const FoldWarp warp(a * scale, b * scale, c * scale);
            REQUIRE(warp.measure()[0] * sqrt(scale) == doctest::Approx(measure).epsilon(1e-4));
            if (measure == 0) continue;
            constexpr int samples = 20'000;
            double mean = 0;
            for (int i = 0; i < samples; ++i)
                mean += warp.sample((i + 0.5F) / samples)[0] / samples;
            CHECK(std::abs(mean - moment / measure) < 1e-4);
        }
    }
}
