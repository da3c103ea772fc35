// Holds a figure to a prediction that was written down before the run:
//
//     - {gate: expect, figure: identity.differing_pixels, min: 1, max: 300}
//     - {gate: expect, film: sheets, figure: bias, equals: unbiased}
#include <coarea/gate.hpp>

namespace coarea {
namespace {

// The end of the message for a path that leads nowhere: what there is where it goes astray.
std::string alternatives(const Node& root, const std::string& path) {
    std::size_t start = 0;
    const Node* reached = &root;
    for (auto dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
        if (const Node* found = root.find_path(path.substr(0, dot))) {
            reached = found;
            start = dot + 1;
        }
    }
    if (!reached->is_map() || reached->entries().empty()) return "";
    std::vector<std::string> keys;
    for (const Node& entry : reached->entries()) keys.push_back(entry.key());
    return suggest(path.substr(start, path.find('.', start) - start), keys);
}

class Expect final : public Gate {
public:
    Outcome judge(Bench& bench) const override {
        const std::string& path = figure_.node().text();
        const Node& root =
            film_.node().is_null() ? bench.figures() : bench.open(film_.node()).film().metadata;
        const Node* found = root.find_path(path);
        if (!found || found->is_null() || (found->is_list() && found->items().empty())) {
            return {Verdict::inconclusive, fmt::format("cannot apply: {} was not reported{}", path,
                                                       found ? "" : alternatives(root, path))};
        }
        const std::vector<Node> values = found->is_list() ? found->items() : std::vector{*found};
        const bool met = std::ranges::all_of(values, [&](const Node& v) { return meets(v); });
        return {met ? Verdict::pass : Verdict::fail,
                fmt::format("{} is {}; the prediction was {}", path,
                            found->is_list() ? to_json(*found) : found->text(), prediction()),
                {},
                Node::map({{"value", *found}})};
    }

private:
    void configure() override {
        if (figure_.node().is_null()) throw Error("expect needs a figure, as a dot path");
        const bool ranged = !min_.node().is_null() || !max_.node().is_null();
        if (ranged != equals_.node().is_null()) {
            figure_.node().fail("expect needs a range (min, max or both) or else equals");
        }
        if (range().min > range().max) max_.node().fail("max is below min");
    }

    Range range() const {
        return {min_.node().is_null() ? -infinity : min_.node().number(),
                max_.node().is_null() ? infinity : max_.node().number()};
    }

    std::string prediction() const {
        if (!equals_.node().is_null()) return equals_.node().text();
        return fmt::format("{} to {}", range().min, range().max);
    }

    bool meets(const Node& value) const {
        const Node& figure = figure_.node();
        if (value.is_map() || value.is_list()) {
            figure.fail("{} holds several figures; name one of {}", figure.text(), to_json(value));
        }
        const bool numeric = value.kind() == Node::Kind::number;
        if (const Node& wanted = equals_.node(); !wanted.is_null()) {
            return numeric ? value.number() == wanted.number() : value.text() == wanted.text();
        }
        if (!numeric) figure.fail("{} is not a number; use equals", figure.text());
        return value.number() >= range().min && value.number() <= range().max;  // NaN is not
    }

    Parameter figure_{this, "figure", {}, "A dot path that starts with an earlier gate's name."};
    Parameter film_{this, "film", {}, "Look for the figure in this film's metadata instead."};
    Parameter min_{this, "min", {}, "The least that the figure, or each of a list, may be."};
    Parameter max_{this, "max", {}, "The most that it may be."};
    Parameter equals_{this, "equals", {}, "The word or number that it must be."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Expect, "expect", "Holds a reported figure to a prediction.")
