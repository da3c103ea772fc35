// Divides one film by an independent one, growing both until the frame, every tile and every
// region has a verdict. See docs/verdicts.md.
#include <coarea/kit/pixels.hpp>

#include "report.hpp"
#include "statistics.hpp"

namespace coarea {
namespace {

// Light that no sample has found leaves no trace in an error bar. So a film that is black, or
// darker than the other in some place, is believed only after this many samples.
constexpr double samples_to_trust_dark = 2e7;
// A first few samples can all miss what matters, and then show no sign of it. More are cheap.
constexpr double samples_to_trust_a_fail = 1e6;

double samples(const Film& film) {
    return static_cast<double>(film.total_passes()) * static_cast<double>(film.mean.pixels.size());
}

bool may_yet_light_up(const Film& film, const Estimate& frame) {
    return frame.mean == 0 && samples(film) < samples_to_trust_dark;
}

// Grows a side that has too few samples for the claims that have failed.
bool grow_to_confirm(Subject& of, Subject& over, const Comparison& now, const Judge& judge) {
    double for_of = samples_to_trust_a_fail, for_over = samples_to_trust_a_fail;
    for (std::size_t i = 0; i < now.claims.size(); ++i) {
        const bool is_place = now.places[i].area->kind != Area::Kind::frame;
        if (!is_place || judge.findings()[i].verdict != Verdict::fail) continue;
        (now.claims[i].of.mean < now.claims[i].over.mean ? for_of : for_over) =
            samples_to_trust_dark;
    }
    return (samples(of.film()) < for_of && of.grow()) ||
           (samples(over.film()) < for_over && over.grow());
}

std::optional<Pixel> first_non_finite(const Image& image) {
    const auto bad = std::ranges::find_if_not(image.pixels, is_finite);
    if (bad == image.pixels.end()) return std::nullopt;
    const auto index = bad - image.pixels.begin();
    return Pixel{static_cast<int>(index % image.width), static_cast<int>(index / image.width)};
}

// Doubles the side where that removes more variance for the work. If it cannot grow, the other is
// tried, as long as that could still matter.
bool grow(Subject& of, Subject& over, const Claim& claim) {
    const double a = claim.of.spread(), b = claim.over.spread();
    const bool of_first = a * over.work() > b * of.work();
    const auto tries = [&](bool is_of) {
        return (is_of ? a : b) >= 0.05 * (a + b) && (is_of ? of : over).grow();
    };
    return tries(of_first) || tries(!of_first);
}

// The claim that a pixel statistic is 1. Its error comes from the films' groups.
Claim statistic_claim(const Film& of, const Film& over, const std::string& name, double tolerance) {
    const double value = PixelRatios(of.mean, over.mean)[name];
    Estimate estimate{.mean = value, .variance = 0};
    for (const Film* film : {&of, &over}) {
        const auto count = static_cast<double>(film->groups.size());
        if (film->layers.contains("error")) continue;
        if (count < 2) estimate.variance = infinity;
        double sum = 0, squares = 0;
        for (const Image& group : film->groups) {
            const double each =
                (film == &of ? PixelRatios(group, over.mean) : PixelRatios(of.mean, group))[name];
            sum += each - value;
            squares += square(each - value);
        }
        if (count < 2) continue;
        estimate.variance += max(0, squares - square(sum) / count) / (count * (count - 1));
        estimate.degrees = min(estimate.degrees, count - 1);
    }
    return {estimate, Estimate::known(1), tolerance};
}

class Ratio final : public Gate {
public:
    Outcome judge(Bench& bench) const override {
        const Rect frame = bench.frame(of_.node()), other = bench.frame(over_.node());
        if (frame != other) {
            over_.node().fail("cannot divide a {} x {} film by a {} x {} one", frame.width,
                              frame.height, other.width, other.height);
        }
        const auto areas =
            areas_of(frame, regions_.node(), {tolerance_(), tile_tolerance_()}, bench);
        std::vector<Region> regions;
        for (const Area& area : areas) {
            if (area.kind == Area::Kind::region) regions.push_back(area.region);
        }
        Subject& of = bench.open(of_.node(), {0, regions});
        Subject& over = bench.open(over_.node(), {1, regions});

        const std::string caveat = check_integrals(of.film(), over.film());
        Outcome outcome{.summary = name_of(of_, of.film()) + " / " + name_of(over_, over.film())};
        for (Subject* side : {&of, &over}) {
            if (const auto pixel = first_non_finite(side->film().mean)) {
                return {Verdict::fail,
                        fmt::format("{}: pixel {},{} of the {} is not finite", outcome.summary,
                                    pixel->x, pixel->y, side == &of ? "numerator" : "denominator")};
            }
        }
        decide(of, over, areas, outcome);
        report_films(of.film(), over.film(), outcome);
        outcome.figures.set("integral_assumed", !caveat.empty());
        if (!caveat.empty()) outcome.details.push_back(caveat);
        return outcome;
    }

private:
    void configure() override {
        for (const Parameter* film : {&of_, &over_}) {
            if (film->node().is_null()) throw Error("the ratio gate needs \"{}\"", film->name());
        }
    }

    static std::string name_of(const Parameter& side, const Film& film) {
        return label(film, side.node().is_map() ? side.name() : side.node().text());
    }

    // Refuses films of different integrals. Returns what the verdict must say about them.
    std::string check_integrals(const Film& of, const Film& over) const {
        if (!of.metadata.find("integral") || !over.metadata.find("integral")) {
            return "a film does not record its integral, so they are taken to be the same";
        }
        const auto found = integral_differences(of.metadata, over.metadata);
        if (found.empty()) return "";
        if (same_integral_())
            return "taken to be one integral, though they differ in " + join(found, "; ");
        throw Error(
            "these films are of different integrals:\n  {}\nIf they should be equal all the "
            "same, say so with --same-integral or same_integral: true.",
            join(found, "\n  "));
    }

    void decide(Subject& of, Subject& over, const std::vector<Area>& areas,
                Outcome& outcome) const {
        const bool by_interval = criterion_() == "interval";
        Judge judge, statistic;
        while (true) {
            const Comparison now(of.film(), over.film(), areas, dark_());
            if (may_yet_light_up(of.film(), now.overall.of) && of.grow()) continue;
            if (may_yet_light_up(over.film(), now.overall.over) && over.grow()) continue;
            outcome.verdict = judge.look(now.claims);
            if (!by_interval && !now.claims.empty()) {
                outcome.verdict = statistic.look(
                    {statistic_claim(of.film(), over.film(), criterion_(), tolerance_())});
            }
            const bool unlit = now.overall.of.mean != now.overall.over.mean &&
                               (may_yet_light_up(of.film(), now.overall.of) ||
                                may_yet_light_up(over.film(), now.overall.over));
            if (unlit) outcome.verdict = Verdict::inconclusive;
            if (outcome.verdict == Verdict::fail && grow_to_confirm(of, over, now, judge)) continue;
            const bool undecided =
                !unlit && outcome.verdict == Verdict::inconclusive && !now.claims.empty();
            const bool has_error_bar =
                now.overall.of.variance + now.overall.over.variance < infinity;
            if (undecided && has_error_bar &&
                grow(of, over, by_interval ? now.claims[judge.neediest()] : now.overall)) {
                continue;
            }

            report_ratios(now, judge, outcome);
            if (!by_interval) outcome.summary += ", judged by " + criterion_();
            if (now.claims.empty()) {
                outcome.summary += "; both films are black";
            } else if (unlit) {
                outcome.summary += "; one film is black, but has too few samples to be believed";
            } else if (!has_error_bar) {
                outcome.summary += "; a film has no error bar, which needs two replicas or more";
            } else if (undecided) {
                const Judge& deciding = by_interval ? judge : statistic;
                report_shortfall(deciding.findings()[deciding.neediest()].shortfall, of.film(),
                                 over.film(), outcome);
            }
            return;
        }
    }

    static void report_shortfall(double shortfall, const Film& of, const Film& over,
                                 Outcome& outcome) {
        const double seconds = shortfall * (of.metadata.get("seconds", 0).number() +
                                            over.metadata.get("seconds", 0).number());
        outcome.figures.set("samples_needed", shortfall);
        outcome.figures.set("seconds_needed", seconds);
        outcome.summary +=
            fmt::format("; a verdict needs about {:.2g} times the samples", shortfall);
        if (seconds > 0) outcome.summary += fmt::format(", or {:.3g} s", seconds);
    }

    Parameter of_{this, "of", {}, "The film to divide."};
    Parameter over_{this, "over", {}, "The film to divide by."};
    NumberParameter tolerance_{
        this, "tolerance", 0.0025, {1e-6, 1}, "Of the whole frame's ratio, in each channel."};
    NumberParameter tile_tolerance_{
        this,
        "tile_tolerance",
        0.02,
        {1e-6, 1},
        "Of each tile's ratio, and each region's that has none of its own."};
    NumberParameter dark_{this,
                          "dark",
                          0.1,
                          {1e-9, 1},
                          "A tile or region darker than this fraction of the frame's mean gets the "
                          "absolute tolerance of one that bright."};
    Parameter regions_{this, "regions", Node::map(),
                       "Names, each with a rect [x, y, width, height], a pixel [x, y] or a mask "
                       "file, and perhaps a tolerance."};
    ChoiceParameter criterion_{
        this,
        "criterion",
        {"interval", "median", "lit_energy", "clipped_energy"},
        "What decides. All but the first are biased when the films differ in noise."};
    FlagParameter same_integral_{this, "same_integral", false,
                                 "Divide the films even if their scenes or paths differ."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Ratio, "ratio", "Divides one film by an independent one, with an error bar.")
