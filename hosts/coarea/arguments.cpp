#include "coarea/arguments.hpp"

#include <boost/program_options.hpp>

#include <iostream>

namespace coarea {

namespace po = boost::program_options;

Arguments::Arguments(const std::vector<std::string>& words, const std::string& usage,
                     const std::vector<Option>& options)
    : usage_(usage.substr(0, usage.find('\n'))) {
    po::options_description described("Options", 100);
    for (const Option& option : options) {
        if (*option.value == '\0') {
            described.add_options()(option.name, option.help);
        } else {
            described.add_options()(option.name, po::value<std::string>()->value_name(option.value),
                                    option.help);
        }
    }
    described.add_options()("help,h", "Show this help.");

    try {
        const int style =
            po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
        const auto parsed = po::command_line_parser(words).options(described).style(style).run();
        for (const po::option& given : parsed.options) {
            auto& values = given.position_key >= 0 ? operands_ : values_[given.string_key];
            values.insert(values.end(), given.value.begin(), given.value.end());
        }
    } catch (const po::error& error) {
        throw Error("{}\nusage: {}", error.what(), usage_);
    }
    if (has("help")) {
        std::cout << "usage: " << usage << "\n\n" << described;
        throw HelpShown();
    }
    for (const Option& option : options) {
        const std::string_view names = option.name;
        const std::string name(names.substr(0, names.find(',')));
        if (!option.repeats && all(name).size() > 1) throw Error("--{} is given twice", name);
    }
}

std::vector<Node> Arguments::all(const std::string& name) const {
    std::vector<Node> nodes;
    if (!has(name)) return nodes;
    for (const std::string& value : values_.at(name)) {
        nodes.emplace_back(value).locate({std::make_shared<std::string>("--" + name)});
    }
    return nodes;
}

Node Arguments::get(const std::string& name) const {
    const std::vector<Node> nodes = all(name);
    return nodes.empty() ? Node() : nodes.front();
}

std::vector<int> Arguments::integers(const std::string& name, std::size_t count,
                                     const char* form) const {
    const Node list = parse_yaml("[" + get(name).text() + "]", "--" + name);
    if (list.items().size() != count) list.fail("expected {}", form);
    std::vector<int> values;
    for (const Node& item : list.items())
        values.push_back(static_cast<int>(item.integer({0, 1e6})));
    return values;
}

std::optional<Rect> Arguments::rect(const std::string& name) const {
    if (!has(name)) return std::nullopt;
    const auto v = integers(name, 4, "X,Y,WIDTH,HEIGHT");
    return Rect{v[0], v[1], v[2], v[3]};
}

std::optional<Pixel> Arguments::pixel(const std::string& name) const {
    if (!has(name)) return std::nullopt;
    const auto v = integers(name, 2, "X,Y");
    return Pixel{v[0], v[1]};
}

const std::vector<std::string>& Arguments::operands(std::size_t least, std::size_t most) const {
    if (operands_.size() < least) throw Error("too few arguments\nusage: {}", usage_);
    if (operands_.size() > most) {
        throw Error("unexpected argument \"{}\"\nusage: {}", operands_[most], usage_);
    }
    return operands_;
}

Node text_or_map(const std::string& word, const std::string& source) {
    const auto first = word.find_first_not_of(" \n");
    return first != std::string::npos && word[first] == '{' ? parse_yaml(word, source) : Node(word);
}

}  // namespace coarea
