#include "coarea/shared_paths.hpp"

#include <map>

namespace coarea {
namespace {

// The expression on each edge of an automaton. An empty one consumes no event.
using Edges = std::map<std::pair<int, int>, std::string>;
constexpr int source = -2, sink = -3;

void add_edge(Edges& edges, int from, int to, const std::string& label) {
    const auto [edge, is_new] = edges.try_emplace({from, to}, label);
    std::string& old = edge->second;
    if (is_new || old == label) return;
    old = old.empty() || label.empty() ? fmt::format("({}{})?", old, label)
                                       : fmt::format("({}|{})", old, label);
}

// Returns the states that have edges.
std::vector<int> add_transitions(const PathSet& paths, Edges& edges) {
    const Alphabet& alphabet = *paths.alphabet();
    std::vector<int> states{paths.start()};
    add_edge(edges, source, paths.start(), "");
    for (std::size_t i = 0; i < states.size(); ++i) {
        if (paths.accepts(states[i])) add_edge(edges, states[i], sink, "");
        for (Symbol symbol = 0; symbol < alphabet.size(); ++symbol) {
            const int next = paths.step(states[i], symbol);
            if (next == PathSet::dead) continue;
            add_edge(edges, states[i], next, alphabet.spell({symbol}));
            if (std::ranges::find(states, next) == states.end()) states.push_back(next);
        }
    }
    return states;
}

// Removes one state after another, and relabels the edges around it.
std::string spelled_out(const PathSet& paths) {
    constexpr std::size_t longest = 20'000;  // the length can grow exponentially
    Edges edges;
    std::vector<int> states = add_transitions(paths, edges);
    while (!states.empty()) {
        const auto touches = [](int state) {
            return [state](const auto& edge) {
                return edge.first.first == state || edge.first.second == state;
            };
        };
        const int state = std::ranges::min(
            states, {}, [&](int each) { return std::ranges::count_if(edges, touches(each)); });
        std::erase(states, state);
        const auto own = edges.extract({state, state});
        const std::string loop = own ? "(" + own.mapped() + ")*" : "";
        const Edges before = edges;
        std::erase_if(edges, touches(state));
        for (const auto& [in, first] : before) {
            for (const auto& [out, last] : before) {
                if (in.second != state || out.first != state) continue;
                const std::string label = fmt::format("{}{}{}", first, loop, last);
                if (label.size() > longest) throw Error("the paths are too many to write down");
                add_edge(edges, in.first, out.second, label);
            }
        }
    }
    return edges.at({source, sink});
}

}  // namespace

std::string expression_for(const PathSet& paths, const Scene& scene, const std::string& likely) {
    if (scene.paths(likely).digest() == paths.digest()) return likely;
    std::string expression = spelled_out(paths);
    // A bare D also matches the shapes that have names.
    if (scene.paths(expression).digest() != paths.digest()) {
        throw Error("no expression picks out the paths; give each diffuse shape a name");
    }
    return expression;
}

std::string shared_paths(const std::vector<const Integrator*>& integrators, const Scene& scene,
                         const std::string& transport, Registry& registry) {
    PathSet paths = scene.paths(transport);
    std::string likely = transport;
    for (const Integrator* each : integrators) {
        const std::string declared = each->covers().paths;
        if (!(paths - scene.paths(declared)).empty()) likely += " & " + declared;
        if (reach_of(*each, scene).empty()) require_coverage(*each, scene, paths, registry);
        paths = paths & reach_of(*each, scene);
        if (!paths.empty()) continue;
        if (each != integrators.front()) throw Error("they share no path of {}", transport);
        throw Error("{} covers no path of {} in this scene", each->name(), transport);
    }
    for (const Integrator* each : integrators) require_coverage(*each, scene, paths, registry);
    for (const Integrator* each : integrators) {
        if (scene.paths(each->covers().paths).digest() == paths.digest()) {
            return each->covers().paths;
        }
    }
    return expression_for(paths, scene, likely);
}

}  // namespace coarea
