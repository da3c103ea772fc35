// Flat against balance weights, for the integral of 1 over [0, 1]. Each sample comes from
// p1 = (k + 1) x^k or from its partner, with equal odds. See docs/studies.md.
#include <coarea/kit/study.hpp>
#include <coarea/kit/tails.hpp>

namespace coarea {
namespace {

constexpr int samples = 1 << 17, tail = 1024;

class MisWeights final : public Gate {
public:
    Outcome judge(Bench& /*bench*/) const override {
        const double k = k_();
        Node figures = Node::map({{"predicted_index", (k + 1) / k}});
        std::vector<Curve> tails, means;
        for (const bool uniform : {true, false}) {
            for (const bool balance : {false, true}) {
                const std::vector<float> weights = draw(k, uniform ? 0 : k, balance);
                const std::string name = fmt::format("{}_with_{}", balance ? "balance" : "flat",
                                                     uniform ? "uniform" : "itself");
                tails.push_back(survival(name, weights));
                means.push_back(running_mean(name, weights));
                figures.set(name + "_mean", means.back().y.back());
                figures.set(name + "_max", std::ranges::max(weights));
                // Bounded weights have no tail to index.
                if (!uniform || !balance) figures.set(name + "_index", hill_index(weights, tail));
            }
        }
        return measured(
            fmt::format(
                "with a uniform partner the largest weight is {:.4g} flat, and {:.4g} balanced",
                figures.at("flat_with_uniform_max").number(),
                figures.at("balance_with_uniform_max").number()),
            figures,
            {plot("Tails", {"weight", true}, {"share above it", true}, tails),
             plot("Running means; the integral is 1", {"samples", true}, {"mean"}, means)});
    }

private:
    std::vector<float> draw(double k1, double k2, bool balance) const {
        PlainSampler sampler(derive(derive(seed_(), k1 == k2 ? 1 : 0), balance ? 1 : 0));
        const auto density = [](double k, double x) { return (k + 1) * std::pow(x, k); };
        std::vector<float> weights(samples);
        for (float& weight : weights) {
            const double k = sampler.next() < 0.5 ? k1 : k2;
            const double x = std::pow(sampler.next(), 1 / (k + 1));
            weight = balance ? 2 / (density(k1, x) + density(k2, x)) : 1 / density(k, x);
        }
        return weights;
    }

    static Curve running_mean(const std::string& name, const std::vector<float>& weights) {
        Curve curve{name};
        for (int n = 16; n <= samples; n *= 2) {
            curve.add(n, std::accumulate(weights.begin(), weights.begin() + n, 0.0) / n);
        }
        return curve;
    }

    NumberParameter k_{this, "k", 1, {0.01, 20}, "The power in the density (k + 1) x^k."};
    IntegerParameter seed_{this, "seed", 0, {0}, "Of the random numbers."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::MisWeights, "mis-weights", "A study: flat against balance weights.")
