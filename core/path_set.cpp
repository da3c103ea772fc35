#include <coarea/digest.hpp>
#include <coarea/limits.hpp>
#include <coarea/path_set.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <unordered_map>

#include "equivalent_states.hpp"
#include "path_expression.hpp"

namespace coarea {
namespace {

// The subset construction: each state of a path set is a sorted set of an automaton's states.
class Subsets {
public:
    explicit Subsets(const Automaton& automaton, CompileBudget* budget = nullptr)
        : automaton_(automaton), budget_(budget), seen_(automaton.edges.size()) {}

    // The states that can be reached from these without consuming an event.
    std::vector<int> closure(std::vector<int> pending) {
        std::vector<int> states;
        while (!pending.empty()) {
            const int state = pending.back();
            pending.pop_back();
            if (seen_[state]) continue;
            seen_[state] = true;
            states.push_back(state);
            if (budget_) budget_->spend(1 + automaton_.edges[state].size());
            for (const auto& edge : automaton_.edges[state]) {
                if (edge.symbol == Automaton::nothing) pending.push_back(edge.to);
            }
        }
        for (const int state : states) seen_[state] = false;
        std::ranges::sort(states);
        return states;
    }

    bool operator()(const std::vector<int>& states, std::vector<std::vector<int>>& successors) {
        if (budget_) budget_->spend(successors.size());
        for (const int state : states) {
            for (const auto& [symbol, to] : automaton_.edges[state]) {
                if (symbol != Automaton::nothing) successors[symbol].push_back(to);
            }
        }
        for (auto& targets : successors) targets = closure(std::move(targets));
        return std::ranges::binary_search(states, automaton_.accept);
    }

private:
    const Automaton& automaton_;
    CompileBudget* budget_;
    std::vector<bool> seen_;
};

struct KeyHash {
    std::size_t operator()(std::int64_t key) const { return std::hash<std::int64_t>()(key); }
    template <class Word>
    std::size_t operator()(const std::vector<Word>& key) const {
        return std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(Word)});
    }
};

// & and - join whole expressions, and each term starts with its sign. Names may hold either.
std::vector<std::string> terms_of(const std::string& expression) {
    std::vector<std::string> terms{"&"};
    bool in_name = false;
    for (const char c : expression) {
        in_name = c == '<' || (in_name && c != '>');
        if (!in_name && (c == '&' || c == '-')) terms.emplace_back();
        terms.back() += c;
    }
    return terms;
}

}  // namespace

PathSet::PathSet(std::shared_ptr<const Alphabet> alphabet)
    : alphabet_(std::move(alphabet)), width_(alphabet_->size()) {}

// `expand(key, successors)` fills in the key that follows each symbol, and says if `key` accepts.
template <class Key, class Expand>
void PathSet::explore(const Key& first, const Expand& expand) {
    std::unordered_map<Key, State, KeyHash> numbers{{first, 0}};
    std::vector<Key> keys{first};
    for (std::size_t state = 0; state < keys.size(); ++state) {
        if (keys.size() > limits::states) {
            throw Error("its automaton is over the limit of {} states", limits::states);
        }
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
    Subsets subsets(automaton);
    explore(subsets.closure({automaton.start}), std::ref(subsets));
}

PathSet PathSet::parse(const std::string& expression,
                       const std::shared_ptr<const Alphabet>& alphabet) {
    try {
        const DistinctEvents events(expression, *alphabet);
        CompileBudget budget;
        std::optional<PathSet> whole;
        for (const std::string& term : terms_of(expression)) {
            const Automaton automaton = parse_term(term.substr(1), events, budget);
            Subsets subsets(automaton, &budget);
            PathSet next(events.alphabet);
            next.explore(subsets.closure({automaton.start}), std::ref(subsets));
            whole = !whole ? next : term[0] == '&' ? *whole & next : *whole - next;
            constexpr std::size_t steps_per_cell = 8;
            budget.spend(steps_per_cell * whole->next_.size());
        }
        // An event's stand-in is first met no later than it is, so the numbering stays canonical.
        PathSet all(alphabet);
        all.accepting_ = whole->accepting_;
        all.continuing_ = whole->continuing_;
        for (State state = 0; state < std::ssize(all.accepting_); ++state) {
            for (const Symbol s : events.stand_ins) all.next_.push_back(whole->step(state, s));
        }
        return all;
    } catch (const Error& error) {
        constexpr std::size_t shown = 200;
        throw Error("transport \"{}{}\": {}", expression.substr(0, shown),
                    expression.size() > shown ? "..." : "", error.what());
    }
}

// Classes of states are numbered breadth first, which makes the table canonical.
void PathSet::minimise() {
    const std::vector<int> classes = equivalent_states(next_, width_, accepting_);
    std::vector<State> order;
    constexpr State unseen = -2;
    std::vector<State> numbers(classes.size(), unseen);  // by class
    const auto number = [&](State state) {
        State& found = numbers[classes[state]];
        if (found != unseen) return found;
        bool is_dead = !accepts(state);
        for (Symbol s = 0; is_dead && s < width_; ++s) {
            is_dead = classes[step(state, s)] == classes[state];
        }
        found = is_dead ? dead : static_cast<State>(order.size());
        if (!is_dead) order.push_back(state);
        return found;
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
    // A pair of states is one number. Those that can no longer be kept are all (dead, dead).
    const std::int64_t others = other.states() + 1;
    const bool needs_own = !keep(false, true), needs_other = !keep(true, false);
    const auto pair = [&](State own, State its) -> std::int64_t {
        if ((needs_own && own == dead) || (needs_other && its == dead)) return 0;
        return (own + 1) * others + its + 1;
    };
    PathSet result(alphabet_);
    result.explore(pair(start(), other.start()), [&](std::int64_t key, auto& successors) {
        const auto own = static_cast<State>(key / others - 1);
        const auto its = static_cast<State>(key % others - 1);
        for (Symbol s = 0; s < width_; ++s) successors[s] = pair(step(own, s), other.step(its, s));
        return keep(accepts(own), other.accepts(its));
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

// A reversed state is the set of this automaton's states from which the events so far complete a
// path. These sets are dense, so they are kept as bits.
PathSet PathSet::reversed() const {
    if (empty()) return *this;
    using Bits = std::vector<std::uint64_t>;
    const std::size_t count = accepting_.size();
    const std::size_t words = (count + 63) / 64;
    std::map<std::vector<State>, std::vector<Symbol>> columns;  // many events act alike
    for (Symbol s = 0; s < width_; ++s) {
        std::vector<State> column(count);
        for (std::size_t state = 0; state < count; ++state)
            column[state] = next_[state * width_ + s];
        columns[column].push_back(s);
    }
    // Among many balls, a state is reached by few events, from many states.
    struct Sources {
        Symbol event;  // the first of its column
        std::uint32_t word;
        std::uint64_t bits;
    };
    std::vector<std::vector<Sources>> sources(count);
    for (const auto& [column, events] : columns) {
        for (std::uint32_t state = 0; state < count; ++state) {
            if (column[state] == dead) continue;
            std::vector<Sources>& into = sources[column[state]];
            if (into.empty() || into.back().event != events[0] || into.back().word != state / 64)
                into.push_back({events[0], state / 64});
            into.back().bits |= std::uint64_t{1} << state % 64;
        }
    }
    const auto expand = [&](const Bits& states, std::vector<Bits>& successors) {
        for (std::size_t state = 0; state < count && !states.empty(); ++state) {
            if ((states[state / 64] >> state % 64 & 1) == 0) continue;
            for (const auto& [event, word, bits] : sources[state]) {
                successors[event].resize(words);  // the empty set has no words
                successors[event][word] |= bits;
            }
        }
        for (const auto& [column, events] : columns) {
            for (const Symbol s : events) successors[s] = successors[events[0]];
        }
        return !states.empty() && (states[0] & 1) != 0;  // the start is state 0
    };
    Bits ends(words);
    for (std::size_t state = 0; state < count; ++state)
        ends[state / 64] |= std::uint64_t{accepting_[state]} << state % 64;
    try {
        PathSet result(alphabet_);
        result.explore(ends, expand);
        return result;
    } catch (const Error& error) {
        throw Error("the transport cannot be traced from the eye: {}", error.what());
    }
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
