// A check. It asks the host for films, may have them grown, and gives a verdict with figures.
#pragma once

#include <coarea/film.hpp>
#include <coarea/plugin.hpp>

#include <optional>

namespace coarea {

enum class Verdict : std::uint8_t { pass, inconclusive, fail };  // from best to worst
inline const char* to_string(Verdict verdict) {
    return verdict == Verdict::pass ? "PASS" : verdict == Verdict::fail ? "FAIL" : "INCONCLUSIVE";
}

struct Outcome {
    Verdict verdict = Verdict::inconclusive;
    std::string summary;                    // one line, printed after the verdict
    std::vector<std::string> details;       // further lines
    Node figures = Node::map();             // for --json and for `expect`
    std::map<std::string, Image> pictures;  // written to the output folder
};

// A film that may still be growing.
class Subject {
public:
    virtual ~Subject() = default;
    // Renders the first stage if there is none yet. Valid until the next grow().
    virtual const Film& film() = 0;
    // About doubles the passes. False if the film is fixed or the gate's budget is spent.
    virtual bool grow() = 0;
    virtual double work() const = 0;  // done so far, from counters: the same in every run
};

struct Request {
    // Films on different streams are independent, even with one integrator and one seed.
    std::uint64_t stream = 0;
    std::vector<Region> regions;

    bool operator==(const Request&) const = default;
};

// What the host does for a gate.
class Bench {
public:
    virtual ~Bench() = default;

    // `film` is the name of one of the experiment's films, or a map written as they are.
    virtual Subject& open(const Node& film, const Request& request = {}) = 0;
    // The same film made anew, whatever was rendered before.
    virtual std::unique_ptr<Subject> open_again(const Node& film, const Request& request = {}) = 0;
    // The film's width and height, without rendering it.
    virtual Rect frame(const Node& film) = 0;
    virtual Film read(const std::string& file) = 0;
    // The experiment's scene as YAML, with every override applied. Null if it has none.
    virtual const Node& scene() const = 0;
    // What the earlier gates reported, by gate name.
    virtual const Node& figures() const = 0;
    // Whether the user asked to record results as the new expectation (--pin).
    virtual bool pinning() const = 0;
};

class Gate : public Plugin {
public:
    static constexpr const char* kind = "gate";

    virtual Outcome judge(Bench& bench) const = 0;
};

}  // namespace coarea
