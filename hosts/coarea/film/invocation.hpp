// What the film jobs share: their operands, -o and --json.
#pragma once

#include <functional>

#include "coarea/arguments.hpp"
#include "common/files.hpp"

namespace coarea {

class Invocation {
public:
    using Files = std::vector<std::string>;
    static constexpr std::size_t many = std::numeric_limits<std::size_t>::max();

    // `output` says what -o writes. Without it, -o writes the report.
    Invocation(const std::vector<std::string>& words, const std::string& usage,
               std::vector<Option> options = {}, const char* output = nullptr);

    const Arguments& arguments() const { return arguments_; }
    Registry& registry() { return registry_; }

    // The files that a name or pattern matches. Throws if one of them is the output.
    Files matching(const Node& pattern) const;
    Files files() const;  // of all the operands
    // The film may lack its groups and layers.
    Film read(const std::string& file) { return read_film(registry_, file, Images::mean); }
    std::optional<std::string> output() const;
    // The rectangle that an option gives, which must lie in the image; or all of the image.
    Rect window(const std::string& option, const Image& image) const;

    void report(const Node& figures) const { report(figures, as_text(figures)); }
    void report(const Node& figures, const std::string& text) const;
    // Reports on each file apart: with --json, as a list if there are several.
    void report_each(const std::function<Node(const Film&)>& figures_of);

private:
    static std::string as_text(const Node& figures);

    Arguments arguments_;
    bool output_is_report_;
    Registry registry_ = Registry::standard();
};

}  // namespace coarea
