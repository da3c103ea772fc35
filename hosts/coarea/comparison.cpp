#include "coarea/comparison.hpp"

namespace coarea {

std::vector<Option> with_ratio_options(std::vector<Option> own) {
    own.insert(own.begin(), {{"tolerance", "T", "Of the whole frame's ratio. Default 0.0025."},
                             {"gate", "YAML", "Other parameters of the ratio gate, as a map."},
                             {"same-integral", "", "Divide although the fingerprints differ."}});
    return own;
}

Node comparison(const Arguments& arguments, const Node& film_a, const Node& film_b) {
    Node gate = arguments.has("gate") ? parse_yaml(arguments.get("gate").text(), "--gate") : Node();
    gate.set("gate", "ratio");
    gate.set("of", "a");
    gate.set("over", "b");
    if (arguments.has("tolerance")) gate.set("tolerance", arguments.get("tolerance"));
    if (arguments.has("same-integral")) gate.set("same_integral", true);
    return Node::map(
        {{"films", Node::map({{"a", film_a}, {"b", film_b}})}, {"gates", Node::list({gate})}});
}

}  // namespace coarea
