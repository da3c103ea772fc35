// Takes a unit's splats to its sink. A long unit first sums them in a film of its own, which is
// several times quicker than the film's exact sums.
#pragma once

#include <coarea/kit/wide/table.hpp>
#include <coarea/sink.hpp>

namespace coarea::light {

class Splats {
public:
    Splats(Sink& sink, Rect frame, bool summed)
        : sink_(sink), width_(frame.width), sums_(summed ? frame.area() : 0) {}

    void add(Lanes x, Lanes y, const RgbLanes& value, Mask active) {
        for_each_lane(active && !(value.mean() <= sink_.threshold()), [&](int i) {
            sink_.weigh({static_cast<int>(x[i]), static_cast<int>(y[i])}, value.mean()[i]);
        });
        const Squeeze squeeze(active);
        squeeze.store(x, &x_[waiting_]);
        squeeze.store(y, &y_[waiting_]);
        for (int c = 0; c < 3; ++c) squeeze.store(value[c], &values_[c][waiting_]);
        waiting_ += count(active);
        if (waiting_ >= run) drain();
    }

    void flush() {
        drain();
        if (!sums_.empty()) sink_.entries().reserve(sink_.entries().size() + sums_.size());
        for (int i = 0; i < std::ssize(sums_); ++i) {
            if (sums_[i][3] > 0) hand_over(sums_[i], {i % width_, i / width_});
        }
    }

private:
    static constexpr std::size_t run = 128;
    // The channels, and a count: a sum is handed over before a float's rounding can bias it.
    using Sum = std::array<float, 4>;
    static constexpr float most_terms = 1024;

    void hand_over(Sum& sum, Pixel pixel) {
        sink_.add_sum(pixel, {sum[0], sum[1], sum[2]});
        sum = {};
    }

    // In a loop of its own, so that many cache misses overlap.
    [[gnu::noinline]] void drain() {
        for (std::size_t i = 0; i < waiting_ && !sums_.empty(); ++i) {
            __builtin_prefetch(&sums_[static_cast<int>(y_[i]) * width_ + static_cast<int>(x_[i])]);
        }
        for (std::size_t i = 0; i < waiting_; ++i) {
            const Pixel pixel{static_cast<int>(x_[i]), static_cast<int>(y_[i])};
            Sum term{values_[0][i], values_[1][i], values_[2][i], 1};
            if (sums_.empty()) {
                hand_over(term, pixel);
                continue;
            }
            Sum& sum = sums_[pixel.y * width_ + pixel.x];
            for (int c = 0; c < 4; ++c) sum[c] += term[c];
            if (sum[3] >= most_terms) hand_over(sum, pixel);
        }
        waiting_ = 0;
    }

    Sink& sink_;
    int width_;
    std::vector<Sum> sums_;
    using Row = std::array<float, run + lane_count>;
    Row x_{}, y_{};
    std::array<Row, 3> values_{};
    std::size_t waiting_ = 0;
};

}  // namespace coarea::light
