// A coarse picture from a few seeded paths. It tells how much a splat matters where it lands.
#pragma once

#include <coarea/kit/wide/table.hpp>
#include <coarea/sink.hpp>

namespace coarea::light {

class Brightness {
public:
    Brightness() = default;
    Brightness(const std::vector<Sink::Entry>& splats, Rect frame)
        : per_x_(static_cast<float>(side) / static_cast<float>(frame.width)),
          per_y_(static_cast<float>(side) / static_cast<float>(frame.height)) {
        std::array<std::array<double, side>, side> cells{};
        double mean = 0;
        for (const auto& [pixel, value] : splats) {
            const double share = value.mean() / static_cast<double>(frame.area());
            cells[(2 * pixel.y + 1) * side / (2 * frame.height)]
                 [(2 * pixel.x + 1) * side / (2 * frame.width)] += share * side * side;
            mean += share;
        }
        known_ = mean > 0;
        const auto at = [&](int x, int y) {
            return cells[std::clamp(y, 0, side - 1)][std::clamp(x, 0, side - 1)];
        };
        for (int y = 0; known_ && y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const double blurred =
                    (4 * at(x, y) + at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)) / 8;
                inverse_.push(1 / (blurred + 0.1 * mean));
            }
        }
    }

    bool known() const { return known_; }
    Lanes inverse_at(Lanes x, Lanes y) const {
        const auto cell = [](Lanes place) {
            return select(place > 0, floor(min(place, side - 1)), 0);
        };
        return inverse_[cell(y * per_y_) * side + cell(x * per_x_)];
    }

private:
    static constexpr int side = 16;

    bool known_ = false;
    float per_x_ = 0, per_y_ = 0;
    Table inverse_;
};

}  // namespace coarea::light
