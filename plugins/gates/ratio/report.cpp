#include "report.hpp"

#include <coarea/kit/pixels.hpp>
#include <coarea/kit/tails.hpp>

#include <set>

#include "statistics.hpp"

namespace coarea {
namespace {

constexpr std::array channel_names{"red", "green", "blue"};

Node figures_of(const Claim& claim) {
    const auto [low, high] = ratio_interval(claim.of, claim.over, alpha_of_99_percent);
    return Node::map({{"ratio", claim.of.mean / claim.over.mean}, {"low", low}, {"high", high}});
}

std::string words_of(const Node& figures) {
    const double high = figures.at("high").number();
    return fmt::format("{:.5f} ({})", figures.at("ratio").number(),
                       high < infinity
                           ? fmt::format("99%: {:.5f} to {:.5f}", figures.at("low").number(), high)
                           : "no interval");
}

std::set<std::string> parts_of(const Film& film) {
    std::set<std::string> parts;
    const Node listed = film.metadata.get("parts"), plugins = film.metadata.get("instruction_sets");
    for (const Node& part : listed.items()) parts.insert(part.text());
    for (const Node& plugin : plugins.entries()) parts.insert("all of " + plugin.key());
    if (!parts.empty()) parts.insert("scene");  // its loading, intersection and path automaton
    return parts;
}

void report_side(const char* side, const Film& film, double variance, Outcome& outcome) {
    const double seconds = film.metadata.get("seconds", undefined).number();
    const auto [top_share, max_over_median] = concentration(brightness(film.mean));
    const double hill = hill_index(film.largest_weights);
    const std::string bias = film.metadata.get("bias", "unknown").text();
    outcome.figures.set(side, Node::map({{"name", label(film, side)},
                                         {"bias", bias},
                                         {"passes", film.total_passes()},
                                         {"replicas", film.passes.size()},
                                         {"seed", film.metadata.get("seed")},
                                         {"seconds", seconds},
                                         {"setup_seconds", film.metadata.get("setup_seconds")},
                                         {"relative_variance", variance},
                                         {"efficiency", 1 / (variance * seconds)},
                                         {"hill_index", hill},
                                         {"top_share", top_share},
                                         {"max_over_median", max_over_median},
                                         {"counters", film.metadata.get("counters")}}));
    const std::string name = label(film, side);
    if (film.metadata.find("setup_seconds")) {
        outcome.details.push_back(
            fmt::format("{}: {} passes in {:.2f} s (set-up {:.2f} s), efficiency {:.4g}", name,
                        film.total_passes(), seconds, film.metadata.at("setup_seconds").number(),
                        1 / (variance * seconds)));
    }
    outcome.details.push_back(fmt::format(
        "{} tail: {}top 1% of pixels hold {:.1f}%, max/median {:.3g}", name,
        std::isnan(hill) ? ""
                         : fmt::format("Hill index {:.3g}{}, ", hill, hill < 2.5 ? " (heavy)" : ""),
        100 * top_share, max_over_median));
    if (bias == "biased") outcome.details.push_back(name + " is biased by its settings");
    if (bias == "consistent") {
        outcome.details.push_back(name +
                                  " is consistent: the interval leaves out its kernel's bias");
    }
}

}  // namespace

std::string label(const Film& film, const std::string& otherwise) {
    const Node* type = film.metadata.find_path("integrator.type");
    return type ? type->text() : otherwise;
}

void report_ratios(const Comparison& comparison, const Judge& judge, Outcome& outcome) {
    const auto& [claims, places, overall] = comparison;
    outcome.figures = figures_of(overall);
    outcome.figures.set("means", Node::list({overall.of.mean, overall.over.mean}));
    outcome.summary += " = " + words_of(outcome.figures);

    // For the tiles together, and for each region, the claim with the worst verdict and deviation.
    std::map<std::string, std::size_t> worst;
    const auto badness = [&](std::size_t i) {
        return std::pair{judge.findings()[i].verdict == Verdict::fail, abs(claims[i].deviation())};
    };
    Node channels = Node::map();
    std::vector<std::string> words;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        const auto& [area, channel] = places[i];
        if (area->kind == Area::Kind::frame) {
            Node& figures = channels.set(channel_names[channel], figures_of(claims[i]));
            figures.set("verdict", to_string(judge.findings()[i].verdict));
            words.push_back(
                fmt::format("{} {:.5f}", channel_names[channel], figures.at("ratio").number()));
            continue;
        }
        auto& known = worst.try_emplace(area->kind == Area::Kind::tile ? "" : area->region.name, i)
                          .first->second;
        if (badness(i) > badness(known)) known = i;
    }
    outcome.figures.set("channels", channels);
    if (!words.empty()) {
        outcome.details.push_back(
            fmt::format("{}; tolerance {:g}%", join(words), 100 * overall.tolerance));
    }

    Node regions = Node::map();
    for (const auto& [name, i] : worst) {
        const auto& [area, channel] = places[i];
        Node figures = figures_of(claims[i]);
        figures.set("rect", to_node(area->region.bounds));
        figures.set("channel", channel_names[channel]);
        figures.set("deviation", claims[i].deviation());
        figures.set("verdict", to_string(judge.findings()[i].verdict));
        const bool dark = claims[i].over.mean < claims[i].floor;
        outcome.details.push_back(fmt::format(
            "{} {}, {}: {}{}; tolerance {:g}%", name.empty() ? "worst" : "region",
            area->region.name, channel_names[channel], words_of(figures),
            dark ? fmt::format(", dark: off by {:.2f}% of the floor", 100 * claims[i].deviation())
                 : "",
            100 * area->tolerance));
        (name.empty() ? outcome.figures : regions).set(name.empty() ? "worst_tile" : name, figures);
    }
    outcome.figures.set("regions", regions);
    outcome.figures.set("looks", judge.looks());
}

void report_films(const Film& of, const Film& over, Outcome& outcome) {
    const PixelRatios ratios(of.mean, over.mean);
    for (const char* name : {"median", "lit_energy", "clipped_energy"}) {
        outcome.figures.set(name, ratios[name]);
    }
    outcome.details.push_back(
        fmt::format("median {:.5f}, energy where both are lit {:.5f}, clipped energy {:.5f}",
                    ratios.median, ratios.lit_energy, ratios.clipped_energy));

    // Both variances are relative to the cleaner film.
    const double own_of = floored_relative_variance(of, of.mean);
    const double own_over = floored_relative_variance(over, over.mean);
    const bool of_is_cleaner = own_of < own_over;
    report_side("of", of, of_is_cleaner ? own_of : floored_relative_variance(of, over.mean),
                outcome);
    report_side("over", over, of_is_cleaner ? floored_relative_variance(over, of.mean) : own_over,
                outcome);

    std::vector<std::string> shared;
    const auto own = parts_of(of), other = parts_of(over);
    std::ranges::set_intersection(own, other, std::back_inserter(shared));
    const bool known = !own.empty() && !other.empty();
    outcome.figures.set("shared", known ? Node::list_of(shared) : Node());
    outcome.details.push_back(
        "shared, so not tested: " +
        (known ? join(shared) : "unknown, as a film does not record its code"));
    outcome.pictures["ratio"] = ratio_map(of.mean, over.mean);
}

}  // namespace coarea
