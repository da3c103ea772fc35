// Holds a figure to a prediction that was written down before the run. See docs/gates.md.
//
//     - {gate: expect, figure: identity.differing_pixels, min: 1, max: 300}
//     - {gate: expect, film: sheets, figure: bias, equals: unbiased}
//     - {gate: expect, film: {integrator: nee}, vary: {passes: [64, 256, 1024]},
//        figure: variance.relative_variance, statistic: exponent, max: -0.9}
#include <coarea/kit/pixels.hpp>
#include <coarea/kit/plots.hpp>
#include <coarea/registry.hpp>

#include "figure.hpp"

namespace coarea {
namespace {

std::vector<Node> as_list(const Node& node) {
    return node.is_list() ? node.items() : std::vector{node};
}

std::string brief(const Node& value) {
    if (value.is_map() || value.is_null()) return to_json(value);
    if (value.is_list()) {
        std::vector<std::string> items;
        std::ranges::transform(value.items(), std::back_inserter(items), brief);
        return "[" + join(items) + "]";
    }
    const bool is_long = value.kind() == Node::Kind::number && value.text().size() > 8;
    const bool is_whole = value.text().find('.') == std::string::npos;
    return is_long && !is_whole ? fmt::format("{:.6g}", value.number()) : value.text();
}

std::string label_of(const Node& film) {
    const Node integrator = film.is_map() ? film.get("integrator", "auto") : film;
    if (!integrator.is_map()) return brief(integrator);
    std::vector<std::string> settings;
    for (const Node& entry : integrator.entries()) {
        if (entry.key() != "type") settings.push_back(entry.key() + "=" + brief(entry));
    }
    return brief(integrator.get("type")) + (settings.empty() ? "" : ":") + join(settings, ",");
}

class Expect final : public Gate {
public:
    Outcome judge(Bench& bench) const override {
        try {
            return rungs_ > 0 ? judge_ladder(bench) : judge_once(bench);
        } catch (const NotReported& missing) {
            return {Verdict::inconclusive, fmt::format("cannot apply: {}", missing.what())};
        }
    }

private:
    void configure() override {
        const Node &figure = figure_.node(), &equals = equals_.node();
        if (figure.is_null()) throw Error("expect needs a figure, as a dot path");
        const bool ranged = !min_.node().is_null() || !max_.node().is_null();
        if (ranged != equals.is_null()) {
            figure.fail("expect needs a range (min, max or both) or else equals");
        }
        if (range().min > range().max) max_.node().fail("max is below min");
        if (ranged && tolerance_() > 0) figure.fail("tolerance goes with equals");
        if (as_list(film_.node()).empty()) film_.node().fail("film names no film");
        over_.node().allow("over", {"film", "figure"});
        configure_ladder();
        if (statistic_() != "each" && rungs_ < 2) {
            figure.fail("the {} needs vary, with two values or more", statistic_());
        }
        if (equals.is_list() && (statistic_() != "each" || equals.items().size() != rungs_)) {
            equals.fail("a list under equals needs one item for each value under vary");
        }
    }

    void configure_ladder() {
        for (const Node& values : vary_.node().entries()) {
            if (values.items().empty()) values.fail("{} has no values", values.key());
            if (rungs_ == 0) {
                rungs_ = values.items().size();
                axis_ = values;
                label_ = values.key();
            }
            if (values.items().size() != rungs_) {
                values.fail("{} needs {} values, as {} has", values.key(), rungs_, label_);
            }
        }
        if (const Node& x = x_.node(); !x.is_null()) {
            if (x.entries().size() != 1 || x.entries()[0].items().size() != rungs_) {
                x.fail("x is one label, with a number for each value under vary");
            }
            axis_ = x.entries()[0];
            label_ = axis_.key();
        }
        if (rungs_ == 0) return;
        for (const Node& x : axis_.items()) {
            if (x.is_list() || x.is_map()) x.fail("this is not a number, so give x as well");
            const double position = x.number();
            if (statistic_() == "exponent" && position <= 0) x.fail("an exponent needs x above 0");
        }
        for (const Node& film : as_list(film_.node())) {
            if (!film.is_map()) vary_.node().fail("vary needs each film written out, as a map");
        }
    }

    // A film that is given by name is the same on every rung.
    Node on_rung(Node film, std::size_t rung) const {
        if (!film.is_map()) return film;
        for (const Node& values : vary_.node().entries()) {
            const std::string& path = values.key();
            const std::string head = path.substr(0, path.find('.'));
            const Node& value = values.items()[rung];
            if (path.starts_with("integrator.")) {
                film.set(head, plugin_settings(film.get(head, "auto")));
            }
            if (head == "integrator" || head == "passes" || head == "seed" || head == "replicas" ||
                head == "transport") {
                film.set_path(path, value);
            } else {
                Node changes = film.get("set");
                changes.set(path, value);
                film.set("set", changes);
            }
        }
        return film;
    }

    double number(const Node& value, const Node& path) const {
        if (value.kind() != Node::Kind::number) path.fail("{} is not a number", path.text());
        return value.number();
    }

    Node measure(Bench& bench, const Node& film, std::size_t rung) const {
        const Node &figure = figure_.node(), &over = over_.node(), &times = times_.node();
        const auto read = [&](const Node& path, const Node& of) {
            return read_figure(bench, path, on_rung(of, rung), on_rung(against_.node(), rung));
        };
        if (over.is_null() && times.is_null()) return read(figure, film);
        const auto product = [&](const Node& path, const Node& of) {
            return number(read(path, of), path) *
                   (times.is_null() ? 1 : number(read(times, of), times));
        };
        const double above = product(figure, film);
        if (over.is_null()) return above;
        return above / product(over.get("figure", figure), over.get("film", film));
    }

    Outcome judge_once(Bench& bench) const {
        Node values = Node::list();
        bool met = true;
        for (const Node& film : as_list(film_.node())) {
            for (const Node& item : as_list(values.push(measure(bench, film, 0)))) {
                met &= meets(item, equals_.node());
            }
        }
        return outcome(met, film_.node().is_list() ? values : values.items()[0]);
    }

    Outcome judge_ladder(Bench& bench) const {
        const Node& equals = equals_.node();
        std::vector<Curve> curves;
        std::vector<std::string> details;
        Node values = Node::list();
        bool met = true;
        for (const Node& film : as_list(film_.node())) {
            Curve& curve = curves.emplace_back(Curve{label_of(film)});
            for (std::size_t rung = 0; rung < rungs_; ++rung) {
                curve.add(axis_.items()[rung].number(),
                          number(measure(bench, film, rung), figure_.node()));
            }
            details.push_back(fmt::format("{}: {}", curve.name, brief(Node::list_of(curve.y))));
            const std::vector<Node> judged = as_list(values.push(statistic_of(curve)));
            for (std::size_t i = 0; i < judged.size(); ++i) {
                met &= meets(judged[i], equals.is_list() ? equals.items()[i] : equals);
            }
        }
        if (equals.is_list()) {
            Curve& predicted = curves.emplace_back(Curve{"predicted", false, curves[0].x});
            for (const Node& value : equals.items()) predicted.y.push_back(value.number());
        }
        Outcome result = outcome(met, film_.node().is_list() ? values : values.items()[0]);
        result.details = std::move(details);
        const PlotAxis x{label_, is_wide(curves, &Curve::x)},
            y{quantity(), is_wide(curves, &Curve::y)};
        result.figures.set("plots", Node::list({plot("Predicted: " + prediction(), x, y, curves)}));
        return result;
    }

    static bool is_wide(const std::vector<Curve>& curves, std::vector<double> Curve::* side) {
        Range seen{infinity, 0};
        for (const Curve& curve : curves) {
            for (const double value : curve.*side)
                seen = {min(seen.min, value), max(seen.max, value)};
        }
        return seen.min > 0 && seen.max >= 10 * seen.min;
    }

    Node statistic_of(const Curve& curve) const {
        if (statistic_() == "exponent") return curve.exponent();
        if (statistic_() == "each") return Node::list_of(curve.y);
        if (!std::ranges::all_of(curve.y, [](double y) { return y > 0; })) return undefined;
        return std::ranges::max(curve.y) / std::ranges::min(curve.y);
    }

    Outcome outcome(bool met, const Node& value) const {
        const std::string of = statistic_() == "each" ? "" : "the " + statistic_() + " of ";
        return {met ? Verdict::pass : Verdict::fail,
                fmt::format("{}{} is {}; the prediction was {}", of, quantity(), brief(value),
                            prediction()),
                {},
                Node::map({{"value", value}})};
    }

    std::string quantity() const {
        std::string text = figure_.node().text();
        if (!times_.node().is_null()) text += " x " + times_.node().text();
        const Node& over = over_.node();
        if (over.is_null()) return text;
        const Node* film = over.find("film");
        return text + " over " + over.get("figure", "that").text() +
               (film ? " of " + label_of(*film) : "");
    }

    Range range() const {
        return {min_.node().is_null() ? -infinity : min_.node().number(),
                max_.node().is_null() ? infinity : max_.node().number()};
    }

    std::string prediction() const {
        if (equals_.node().is_null()) {
            if (min_.node().is_null()) return fmt::format("at most {}", range().max);
            if (max_.node().is_null()) return fmt::format("at least {}", range().min);
            return fmt::format("{} to {}", range().min, range().max);
        }
        return brief(equals_.node()) +
               (tolerance_() > 0 ? fmt::format(" within {:g}%", 100 * tolerance_()) : "");
    }

    bool meets(const Node& value, const Node& wanted) const {
        const Node& figure = figure_.node();
        if (value.is_map() || value.is_list()) {
            figure.fail("{} holds several figures; name one of {}", figure.text(), to_json(value));
        }
        if (value.kind() != Node::Kind::number) {
            if (wanted.is_null()) figure.fail("{} is not a number; use equals", figure.text());
            return value.text() == wanted.text();
        }
        const double found = number(value, figure);  // NaN fails every comparison
        if (wanted.is_null()) return found >= range().min && found <= range().max;
        return abs(found - wanted.number()) <= tolerance_() * abs(wanted.number());
    }

    Parameter figure_{this, "figure", {}, "A dot path that starts with an earlier gate's name."};
    Parameter film_{
        this, "film", {}, "Look for the figure in this film, or each of these, instead."};
    Parameter against_{this, "against", {}, "The second film of a diff or a waist."};
    Parameter times_{this, "times", {}, "A figure to multiply by, above and below."};
    Parameter over_{
        this, "over", {}, "Divide by another film's figure, or another figure: {film, figure}."};
    Parameter vary_{this, "vary", {}, "A ladder of films: dot paths, with lists of one length."};
    Parameter x_{this, "x", {}, "The ladder's axis, as {label: numbers}, if not its first list."};
    ChoiceParameter statistic_{this,
                               "statistic",
                               {"each", "exponent", "spread"},
                               "Judge each rung, the power of x that fits, or max over min."};
    Parameter min_{this, "min", {}, "The least that the figure, or each of a list, may be."};
    Parameter max_{this, "max", {}, "The most that it may be."};
    Parameter equals_{
        this, "equals", {}, "The word or number that it must be, or one for each rung."};
    NumberParameter tolerance_{
        this, "tolerance", 0, {0}, "With equals: the relative difference allowed."};
    std::size_t rungs_ = 0;
    Node axis_;
    std::string label_;
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Expect, "expect", "Holds a reported figure to a prediction.")
