// Counts the work of gathering round supports on a grid of queries. See docs/studies.md.
#include <coarea/kit/study.hpp>

namespace coarea {
namespace {

struct Support {
    double x, y;
};

struct Ledger {
    std::int64_t built = 0, candidates = 0, hits = 0;
    Image map;  // blue for candidates that miss, and orange for hits
};

class WorkLedger final : public Gate {
public:
    Outcome judge(Bench& /*bench*/) const override {
        const Ledger kept = gather(true), fresh = gather(false);
        const std::int64_t queries = grid_() * grid_();
        const auto stages = [](const char* name, const Ledger& ledger) {
            Curve curve{name};
            curve.add(1, ledger.built);
            if (ledger.candidates > 0) curve.add(2, ledger.candidates);  // a log axis has no 0
            if (ledger.hits > 0) curve.add(3, ledger.hits);
            return curve;
        };
        Outcome outcome = measured(
            fmt::format("retained: {} built, {} candidates, {} hits; not retained: {}, {}, {}",
                        kept.built, kept.candidates, kept.hits, fresh.built, fresh.candidates,
                        fresh.hits),
            Node::map({{"n", supports_()},
                       {"n_q", supports_() * queries},
                       {"retained_built", kept.built},
                       {"retained_candidates", kept.candidates},
                       {"retained_hits", kept.hits},
                       {"fresh_built", fresh.built},
                       {"fresh_candidates", fresh.candidates},
                       {"fresh_hits", fresh.hits}}),
            {plot("The ledger", {"1: built, 2: candidates, 3: hits"}, {"count", true},
                  {stages("retained", kept), stages("not retained", fresh)})});
        outcome.pictures = {{"retained", kept.map}, {"fresh", fresh.map}};
        return outcome;
    }

private:
    Ledger gather(bool retain) const {
        const int side = static_cast<int>(grid_());
        const double radius = size_();
        const std::int64_t count = supports_();
        const double ink = 0.2 / max(0.4, count * 4 * radius * radius);
        Ledger ledger{.map = Image::black(side, side)};
        PlainSampler sampler(derive(seed_(), retain ? 0 : 1));
        const auto place = [&] { return radius + (1 - 2 * radius) * sampler.next(); };
        std::vector<Support> supports;
        for (int query = 0; query < side * side; ++query) {
            if (!retain) supports.clear();
            for (; std::ssize(supports) < count; ++ledger.built) {
                supports.push_back({place(), place()});
            }
            const int column = query % side, row = query / side;
            for (const Support& support : supports) {
                const double x = (column + 0.5) / side - support.x;
                const double y = (row + 0.5) / side - support.y;
                if (max(abs(x), abs(y)) >= radius) continue;  // outside its bounding box
                const bool hit = x * x + y * y < radius * radius;
                ++ledger.candidates;
                ledger.hits += hit ? 1 : 0;
                ledger.map.pixels[query] +=
                    ((hit ? Rgb{1, 0.3, 0} : Rgb{0, 0.3, 2}) * ink).as<float>();
            }
        }
        return ledger;
    }

    IntegerParameter supports_{this, "supports", 16, {1, 4096}, "N, the supports for each query."};
    NumberParameter size_{this, "size", 0.1, {0, 0.5}, "A support's radius, in a unit square."};
    IntegerParameter grid_{this, "grid", 64, {1, 1024}, "Queries along a side: Q is its square."};
    IntegerParameter seed_{this, "seed", 0, {0}, "Of the random numbers."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::WorkLedger, "work-ledger", "A study: supports built, candidates and hits.")
