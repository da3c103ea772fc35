// Fails a film that has a negative pixel.
#include <coarea/gate.hpp>

class Check final : public coarea::Gate {
public:
    coarea::Outcome judge(coarea::Bench& bench) const override {
        int negative = 0;
        for (const auto& pixel : bench.open(of_.node()).film().mean.pixels) {
            if (std::min({pixel.r, pixel.g, pixel.b}) < -slack_()) ++negative;
        }
        return {.verdict = negative == 0 ? coarea::Verdict::pass : coarea::Verdict::fail,
                .summary = fmt::format("{} negative pixels", negative),
                .figures = coarea::Node::map({{"negative_pixels", negative}})};
    }

private:
    void configure() override {
        if (of_.node().is_null()) throw coarea::Error("`of` must name a film");
    }

    coarea::Parameter of_{this, "of", {}, "The film to judge."};
    coarea::NumberParameter slack_{this, "slack", 0, {0, 1e30}, "How far below 0 a pixel may be."};
};

COAREA_PLUGIN(Check, "@NAME@", "Fails a film with a negative pixel.")
