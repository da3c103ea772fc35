#include <coarea/kit/sobol.hpp>

#include <doctest/doctest.h>

#include <set>

using namespace coarea;

TEST_CASE("each dimension, and the first two together, put one sample in every stratum") {
    SobolSampler sampler(7);
    std::array<std::set<int>, SobolSampler::stratified_dimensions> strata;
    std::set<int> squares;
    for (int index = 1024; index < 2048; ++index) {
        sampler.start(index);
        for (auto& seen : strata) seen.insert(static_cast<int>(sampler.next() * 1024));
        sampler.start(index);
        const auto column = static_cast<int>(sampler.next() * 32);
        squares.insert(column * 32 + static_cast<int>(sampler.next() * 32));
    }
    for (const auto& seen : strata) CHECK(seen.size() == 1024);
    CHECK(squares.size() == 1024);
}

TEST_CASE("one sample is uniform over the streams, with independent coordinates") {
    constexpr int streams = 40'000;
    double product = 0;
    for (int stream = 0; stream < streams; ++stream) {
        SobolSampler sampler(derive(1, stream));
        sampler.start(0);
        product += sampler.next() * sampler.next() * sampler.aside(0);
    }
    CHECK(product / streams == doctest::Approx(0.125).scale(0).epsilon(0.025));
}
