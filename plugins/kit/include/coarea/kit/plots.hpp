// Curves that a gate lists under `plots` in its figures, for the report to draw.
#pragma once

#include <coarea/node.hpp>

#include <cmath>
#include <numeric>

namespace coarea {

struct Curve {
    std::string name;
    bool line = true;  // or points
    std::vector<double> x, y;

    void add(double at, double value) {
        x.push_back(at);
        y.push_back(value);
    }

    // The exponent of the power law that fits best, by least squares on log axes.
    double exponent() const {
        const auto add_log = [](double sum, double value) { return sum + std::log(value); };
        const double centre = std::accumulate(x.begin(), x.end(), 0.0, add_log) / x.size();
        double rise = 0, run = 0;
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double offset = std::log(x[i]) - centre;
            rise += offset * std::log(y[i]);
            run += offset * offset;
        }
        return rise / run;
    }
};

struct PlotAxis {
    std::string label;
    bool log = false;
};

inline Node plot(const std::string& title, const PlotAxis& x, const PlotAxis& y,
                 const std::vector<Curve>& curves) {
    Node series = Node::list();
    for (const Curve& curve : curves) {
        series.push(Node::map({{"name", curve.name},
                               {"x", Node::list_of(curve.x)},
                               {"y", Node::list_of(curve.y)},
                               {"style", curve.line ? "line" : "points"}}));
    }
    return Node::map({{"title", title},
                      {"x", Node::map({{"label", x.label}, {"log", x.log}})},
                      {"y", Node::map({{"label", y.label}, {"log", y.log}})},
                      {"series", series}});
}

}  // namespace coarea
