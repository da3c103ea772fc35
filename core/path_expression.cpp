// Parses a transport expression by recursive descent, with Thompson's construction.
#include <coarea/error.hpp>
#include <coarea/path_set.hpp>

#include <algorithm>
#include <cctype>

namespace coarea {
namespace {

std::string without_spaces(std::string text) {
    std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
    return text;
}

class Parser {
public:
    Parser(const std::string& expression, const Alphabet& alphabet)
        : text_(without_spaces(expression)), alphabet_(alphabet) {}

    Automaton parse() && {
        const Fragment whole = alternatives();
        if (peek() != end) throw Error("\")\" closes nothing");
        automaton_.start = whole.in;
        automaton_.accept = whole.out;
        return std::move(automaton_);
    }

private:
    struct Fragment {
        int in, out;
    };
    static constexpr char end = '\0';
    static constexpr int unbounded = -1;
    static constexpr int max_depth = 100;

    char peek() const { return position_ < text_.size() ? text_[position_] : end; }
    bool take(char wanted) {
        const bool found = peek() == wanted;
        if (found) ++position_;
        return found;
    }
    Fragment fresh() { return {automaton_.add_state(), automaton_.add_state()}; }
    void link(int from, int to) { automaton_.connect(from, Automaton::nothing, to); }
    int size() const { return static_cast<int>(automaton_.edges.size()); }

    Fragment alternatives() {
        if (++depth_ > max_depth) throw Error("parentheses nest more than {} deep", max_depth);
        const Fragment all = fresh();
        do {
            int tail = all.in;
            do {
                const Fragment next = repeated();
                link(tail, next.in);
                tail = next.out;
            } while (peek() != end && peek() != '|' && peek() != ')');
            link(tail, all.out);
        } while (take('|'));
        --depth_;
        return all;
    }

    Fragment repeated() {
        const int first = size();
        Fragment fragment = atom();
        while (true) {
            int least = 0, most = unbounded;
            if (take('+')) {
                least = 1;
            } else if (take('?')) {
                most = 1;
            } else if (take('{')) {
                most = least = count();
                if (take(',')) most = peek() == '}' ? unbounded : count();
                if (!take('}')) throw Error("\"{{\" is not closed");
                if (most != unbounded && most < least) throw Error("in {{m,n}}, m exceeds n");
            } else if (!take('*')) {
                return fragment;
            }
            fragment = repeat(fragment, first, least, most);
        }
    }

    int count() {
        const auto stop = std::min(text_.find_first_not_of("0123456789", position_), text_.size());
        if (stop == position_ || stop - position_ > 6) {
            throw Error("{{m,n}} needs whole numbers below a million");
        }
        const int value = std::stoi(text_.substr(position_, stop - position_));
        position_ = stop;
        return value;
    }

    // `pattern` owns the states from `first` on. It stays unconnected, and is copied.
    Fragment repeat(Fragment pattern, int first, int least, int most) {
        const int last = size();
        const Fragment all = fresh();
        const int copies = most == unbounded ? std::max(least, 1) : most;
        int tail = all.in;
        for (int copy = 0; copy < copies; ++copy) {
            const int shift = size() - first;
            for (int state = first; state < last; ++state) {
                const int twin = automaton_.add_state();
                automaton_.edges[twin] = automaton_.edges[state];
                for (auto& edge : automaton_.edges[twin]) edge.to += shift;
            }
            if (copy >= least) link(tail, all.out);
            link(tail, pattern.in + shift);
            tail = pattern.out + shift;
            if (most == unbounded && copy == copies - 1) link(tail, pattern.in + shift);
        }
        link(tail, all.out);
        return all;
    }

    Fragment atom() {
        if (take('(')) {
            const Fragment inner = alternatives();
            if (!take(')')) throw Error("\"(\" is not closed");
            return inner;
        }
        const char written = peek();
        const std::string letters = meaning(written);
        ++position_;
        const std::string object = take('<') ? name() : "";

        const Fragment fragment = fresh();
        std::vector<std::string> valid;
        for (Symbol symbol = 0; symbol < alphabet_.size(); ++symbol) {
            const Event& event = alphabet_[symbol];
            if (letters.find(event.letter) == std::string::npos) continue;
            if (object.empty() || object == without_spaces(event.object)) {
                automaton_.connect(fragment.in, symbol, fragment.out);
            } else if (!event.object.empty() && std::ranges::count(valid, event.object) == 0) {
                valid.push_back(event.object);
            }
        }
        if (automaton_.edges[fragment.in].empty()) {
            throw Error("nothing named \"{}\" has {} events{}", object, written,
                        suggest(object, valid));
        }
        return fragment;
    }

    std::string name() {
        const auto close = text_.find('>', position_);
        if (close == std::string::npos || close == position_) {
            throw Error("\"<\" needs a name and a closing \">\"");
        }
        std::string object = text_.substr(position_, close - position_);
        position_ = close + 1;
        return object;
    }

    std::string meaning(char written) const {
        const auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(written)));
        if (letter == 'L') return "PA";
        if (letter == 'S') return "RTM";
        if (letter == '.') return "VDRTM";
        if (std::string_view("PAVDRTME").find(letter) != std::string::npos) return {letter};
        throw Error("expected an event (one of L P A V D S R T M E .) {}",
                    written == end ? "at the end" : "at \"" + text_.substr(position_) + '"');
    }

    std::string text_;
    const Alphabet& alphabet_;
    std::size_t position_ = 0;
    int depth_ = 0;
    Automaton automaton_;
};

}  // namespace

PathSet PathSet::parse(const std::string& expression,
                       const std::shared_ptr<const Alphabet>& alphabet) {
    try {
        // & and - join whole expressions, from the left. Names may hold either sign.
        std::vector<std::string> terms{"&"};
        bool in_name = false;
        for (const char c : expression) {
            in_name = c == '<' || (in_name && c != '>');
            if (!in_name && (c == '&' || c == '-')) terms.emplace_back();
            terms.back() += c;
        }
        std::optional<PathSet> whole;
        for (const std::string& term : terms) {
            const PathSet next(alphabet, Parser(term.substr(1), *alphabet).parse());
            whole = !whole ? next : term[0] == '&' ? *whole & next : *whole - next;
        }
        return *whole;
    } catch (const Error& error) {
        throw Error("transport \"{}\": {}", expression, error.what());
    }
}

}  // namespace coarea
