// A command's arguments. Values come back as Nodes, which check them and name the option.
#pragma once

#include <coarea/image.hpp>
#include <coarea/node.hpp>

#include <map>
#include <optional>

namespace coarea {

struct Option {
    const char* name;   // "threads", or "output,o" with a short form
    const char* value;  // how the help shows its value; empty for a flag
    const char* help;
    bool repeats = false;
};

class Arguments {
public:
    // Throws HelpShown after printing the help, if --help is among the words.
    Arguments(const std::vector<std::string>& words, const std::string& usage,
              const std::vector<Option>& options);
    struct HelpShown : std::exception {};

    bool has(const std::string& name) const { return values_.contains(name); }
    Node get(const std::string& name) const;  // null if absent
    std::vector<Node> all(const std::string& name) const;
    std::optional<Rect> rect(const std::string& name) const;    // X,Y,WIDTH,HEIGHT
    std::optional<Pixel> pixel(const std::string& name) const;  // X,Y
    // The words that are not options. Throws unless their number is in this range.
    const std::vector<std::string>& operands(std::size_t least, std::size_t most) const;

private:
    std::vector<int> integers(const std::string& name, std::size_t count, const char* form) const;

    std::string usage_;
    std::map<std::string, std::vector<std::string>> values_;
    std::vector<std::string> operands_;
};

// A word that is YAML if it starts with a brace, and otherwise plain text.
Node text_or_map(const std::string& word, const std::string& source);

}  // namespace coarea
