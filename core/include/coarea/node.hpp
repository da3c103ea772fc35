// A tree of text, numbers, lists and maps. It carries input, where each value knows its file and
// line, and output: a film's metadata and a gate's figures.
#pragma once

#include <coarea/error.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace coarea {

struct Location {
    std::shared_ptr<const std::string> source;  // a file, or a command-line option
    int line = 0;                               // from 1; 0 where the source is not a file
    int column = 0;

    std::string prefix() const;  // "file:line:column: "
};

// A closed interval of allowed numbers.
struct Range {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
};

class Node {
public:
    enum class Kind : std::uint8_t { null, text, number, boolean, list, map };

    Node();
    Node(std::string text) : kind_(Kind::text), text_(std::move(text)) {}
    Node(const char* text) : Node(std::string(text)) {}
    Node(bool value) : kind_(Kind::boolean), text_(value ? "true" : "false") {}
    Node(double value);
    template <std::integral Integer>
    Node(Integer value) : kind_(Kind::number), text_(std::to_string(value)) {}
    static Node list(std::vector<Node> items = {});
    static Node map(std::initializer_list<std::pair<std::string, Node>> entries = {});
    template <class Values>
    static Node list_of(const Values& values) {
        return list(std::vector<Node>(values.begin(), values.end()));
    }

    Kind kind() const { return kind_; }
    bool is_null() const { return kind_ == Kind::null; }
    bool is_list() const { return kind_ == Kind::list; }
    bool is_map() const { return kind_ == Kind::map; }

    // Each reader throws an Error with this value's location if it is of another form.
    const std::string& text() const;
    double number(Range range = {}) const;
    std::int64_t integer(Range range = {}) const;
    bool boolean() const;
    std::string choice(std::string_view what, const std::vector<std::string>& valid) const;
    std::string file() const;                  // a path, relative to the file that names it
    const std::vector<Node>& items() const;    // of a list; null is an empty list
    const std::vector<Node>& entries() const;  // of a map, each with its key(); null is empty
    const std::string& key() const { return key_; }

    const Node* find(std::string_view key) const;
    const Node& at(std::string_view key) const;
    Node get(std::string_view key, Node otherwise = {}) const;
    // Throws if this map, described as `what`, has a key that is not `valid`.
    void allow(std::string_view what, const std::vector<std::string>& valid) const;

    // A dot path names map keys and list positions: "shapes.0.radius".
    const Node* find_path(std::string_view path) const;
    void set_path(std::string_view path, Node value);
    Node& set(const std::string& key, Node value);
    Node& push(Node value);

    const Location& location() const { return location_; }
    void locate(Location value) { location_ = std::move(value); }
    void locate_key(Location key) { key_location_ = std::move(key); }

    template <class... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        throw Error("{}{}", location_.prefix(), fmt::format(format, std::forward<Args>(args)...));
    }

private:
    const Node* child(std::string_view step) const;
    [[noreturn]] void expected(std::string_view form) const;

    Kind kind_ = Kind::null;
    std::string text_;
    std::string key_;
    std::vector<Node> children_;
    Location location_;
    Location key_location_;
};

// Where two trees differ, as "dot.path: this against that".
std::vector<std::string> differences(const Node& a, const Node& b);

Node load_yaml(const std::string& file);
// `source` names the text in errors, as in "--set".
Node parse_yaml(const std::string& text, const std::string& source);

// Non-finite numbers become null. A negative indent gives one line.
std::string to_json(const Node& node, int indent = -1);
Node parse_json(const std::string& text, const std::string& source);

}  // namespace coarea
