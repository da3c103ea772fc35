#include <coarea/digest.hpp>
#include <coarea/error.hpp>
#include <coarea/path_set.hpp>

#include <algorithm>
#include <map>

namespace coarea {
namespace {

constexpr std::size_t max_states = 10'000;

// The sorted states that can be reached from `states` without consuming an event.
std::vector<int> closure(const Automaton& automaton, std::vector<int> pending) {
    std::vector<int> states;
    std::vector<bool> seen(pending.empty() ? 0 : automaton.edges.size());
    while (!pending.empty()) {
        const int state = pending.back();
        pending.pop_back();
        if (seen[state]) continue;
        seen[state] = true;
        states.push_back(state);
        for (const auto& edge : automaton.edges[state]) {
            if (edge.symbol == Automaton::nothing) pending.push_back(edge.to);
        }
    }
    std::ranges::sort(states);
    return states;
}

}  // namespace

PathSet::PathSet(std::shared_ptr<const Alphabet> alphabet)
    : alphabet_(std::move(alphabet)), width_(alphabet_->size()) {}

// `expand(key, successors)` fills in the key that follows each symbol, and says if `key` accepts.
template <class Key, class Expand>
void PathSet::explore(const Key& first, const Expand& expand) {
    std::map<Key, State> numbers{{first, 0}};
    std::vector<Key> keys{first};
    for (std::size_t state = 0; state < keys.size(); ++state) {
        if (state == max_states) throw Error("its automaton has over {} states", max_states);
        std::vector<Key> successors(width_);
        accepting_.push_back(expand(keys[state], successors));
        for (Key& key : successors) {
            const auto [found, is_new] = numbers.try_emplace(key, static_cast<State>(keys.size()));
            if (is_new) keys.push_back(std::move(key));
            next_.push_back(found->second);
        }
    }
    minimise();
}

PathSet::PathSet(std::shared_ptr<const Alphabet> alphabet, const Automaton& automaton)
    : PathSet(std::move(alphabet)) {
    explore(closure(automaton, {automaton.start}), [&](const auto& states, auto& successors) {
        for (const int state : states) {
            for (const auto& [symbol, to] : automaton.edges[state]) {
                if (symbol != Automaton::nothing) successors[symbol].push_back(to);
            }
        }
        for (auto& targets : successors) targets = closure(automaton, std::move(targets));
        return std::ranges::binary_search(states, automaton.accept);
    });
}

// Moore's refinement. Classes are then numbered breadth first, which makes the table canonical.
void PathSet::minimise() {
    const auto count = static_cast<State>(accepting_.size());
    std::vector<int> classes(accepting_.begin(), accepting_.end());
    for (std::size_t known = 0;;) {
        std::map<std::vector<int>, int> signatures;
        std::vector<int> refined;
        for (State state = 0; state < count; ++state) {
            std::vector<int> signature{classes[state]};
            for (Symbol s = 0; s < width_; ++s) signature.push_back(classes[step(state, s)]);
            const auto number = static_cast<int>(signatures.size());
            refined.push_back(signatures.try_emplace(std::move(signature), number).first->second);
        }
        classes = std::move(refined);
        if (signatures.size() == known) break;
        known = signatures.size();
    }

    std::vector<State> order;
    std::map<int, State> numbers;
    const auto number = [&](State state) {
        bool is_dead = !accepts(state);
        for (Symbol s = 0; is_dead && s < width_; ++s) {
            is_dead = classes[step(state, s)] == classes[state];
        }
        if (is_dead) return dead;
        const auto [found, is_new] =
            numbers.try_emplace(classes[state], static_cast<State>(order.size()));
        if (is_new) order.push_back(state);
        return found->second;
    };
    std::vector<State> next;
    std::vector<std::uint8_t> accepting;
    number(0);
    while (accepting.size() < order.size()) {
        const State state = order[accepting.size()];
        accepting.push_back(accepting_[state]);
        for (Symbol s = 0; s < width_; ++s) next.push_back(number(step(state, s)));
    }
    next_ = std::move(next);
    accepting_ = std::move(accepting);

    const auto any_step = [this](State state, const auto& test) {
        const auto row = next_.begin() + static_cast<std::ptrdiff_t>(state) * width_;
        return std::any_of(row, row + width_, [&](State to) { return to != dead && test(to); });
    };
    for (State state = 0; state < std::ssize(accepting_); ++state) {
        continuing_.push_back(
            any_step(state, [&](State to) { return any_step(to, [](State) { return true; }); }));
    }
}

PathSet PathSet::combine(const PathSet& other, bool (*keep)(bool, bool)) const {
    PathSet result(alphabet_);
    result.explore(std::pair{start(), other.start()}, [&](const auto& pair, auto& successors) {
        for (Symbol s = 0; s < width_; ++s) {
            successors[s] = {step(pair.first, s), other.step(pair.second, s)};
        }
        return keep(accepts(pair.first), other.accepts(pair.second));
    });
    return result;
}

PathSet PathSet::operator&(const PathSet& other) const {
    return combine(other, [](bool a, bool b) { return a && b; });
}
PathSet PathSet::operator|(const PathSet& other) const {
    return combine(other, [](bool a, bool b) { return a || b; });
}
PathSet PathSet::operator-(const PathSet& other) const {
    return combine(other, [](bool a, bool b) { return a && !b; });
}

PathSet PathSet::reversed() const {
    if (empty()) return *this;
    Automaton automaton;
    const auto count = static_cast<State>(accepting_.size());
    automaton.edges.resize(count);
    automaton.start = automaton.add_state();
    automaton.accept = start();
    for (State state = 0; state < count; ++state) {
        if (accepts(state)) automaton.connect(automaton.start, Automaton::nothing, state);
        for (Symbol s = 0; s < width_; ++s) {
            if (step(state, s) != dead) automaton.connect(step(state, s), s, state);
        }
    }
    return {alphabet_, automaton};
}

std::optional<std::string> PathSet::example() const {
    // States are numbered breadth first, so the first path found to each is a shortest one.
    std::vector<std::vector<Symbol>> paths(empty() ? 0 : 1);
    for (State state = 0; state < std::ssize(paths); ++state) {
        if (accepts(state)) return alphabet_->spell(paths[state]);
        for (Symbol s = 0; s < width_; ++s) {
            if (step(state, s) != std::ssize(paths)) continue;
            paths.push_back(paths[state]);
            paths.back().push_back(s);
        }
    }
    return std::nullopt;
}

std::string PathSet::digest() const {
    std::vector<State> table = next_;
    table.insert(table.end(), accepting_.begin(), accepting_.end());
    return coarea::digest(table.data(), table.size() * sizeof(State));
}

}  // namespace coarea
