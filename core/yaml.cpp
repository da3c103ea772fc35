// YAML to Node: the only file that reads with yaml-cpp.
#include <coarea/node.hpp>

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace coarea {
namespace {

class Reader {
public:
    Reader(const std::string& source, bool is_file)
        : source_(std::make_shared<const std::string>(source)), is_file_(is_file) {}

    Node read(std::string text) {
        // YAML counts a lone carriage return as a line break, but yaml-cpp does not.
        for (std::size_t i = 0; i < text.size(); ++i) {
            const bool is_last = i + 1 == text.size();  // otherwise a zero byte means UTF-16
            const bool is_lone = is_last || (text[i + 1] != '\n' && text[i + 1] != '\0');
            if (text[i] == '\r' && is_lone) text[i] = '\n';
        }
        reject_tab_indentation(text);
        std::vector<YAML::Node> documents;
        try {
            documents = YAML::LoadAll(text);
        } catch (const YAML::Exception& error) {
            throw Error("{}invalid YAML: {}", locate(error.mark).prefix(), error.msg);
        }
        std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
        if (documents.size() > 1) {
            throw Error("{}a second YAML document starts here; only one is allowed",
                        locate(documents[1].Mark()).prefix());
        }
        return convert(documents.empty() ? YAML::Node() : documents[0], 0);
    }

private:
    static constexpr int max_depth = 64;
    static constexpr int max_values = 2'000'000;

    // yaml-cpp reads such a line as unindented, and then blames something else, or nothing. Inside
    // brackets, as in JSON, indentation means nothing and tabs are fine.
    void reject_tab_indentation(const std::string& text) const {
        std::istringstream lines(text);
        YAML::Mark mark;
        std::ptrdiff_t brackets = 0;
        for (std::string line; std::getline(lines, line); ++mark.line) {
            line = line.substr(0, line.find('#'));
            const auto content = line.find_first_not_of(" \t\r");
            if (brackets <= 0 && content != std::string::npos && line.find('\t') < content) {
                throw Error("{}a tab cannot indent YAML; use spaces", locate(mark).prefix());
            }
            for (const char c : line)
                brackets += int{c == '[' || c == '{'} - int{c == ']' || c == '}'};
        }
    }

    Location locate(const YAML::Mark& mark) const {
        if (!is_file_) return {source_};
        return {source_, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
    }

    Node convert(const YAML::Node& yaml, int depth) {
        Node node = yaml.IsScalar()     ? Node(yaml.Scalar())
                    : yaml.IsSequence() ? Node::list()
                    : yaml.IsMap()      ? Node::map()
                                        : Node();
        node.locate(locate(yaml.Mark()));
        if (depth > max_depth) node.fail("values are nested more than {} deep", max_depth);
        if (++values_ > max_values) node.fail("aliases expand to over {} values", max_values);
        if (yaml.IsSequence()) {
            for (const auto& item : yaml) node.push(convert(item, depth + 1));
        } else if (yaml.IsMap()) {
            fill_map(node, yaml, depth + 1);
        }
        return node;
    }

    void fill_map(Node& map, const YAML::Node& yaml, int depth) {
        std::vector<Node> merged;
        for (const auto& entry : yaml) {
            const Node key = convert(entry.first, depth);
            Node value = convert(entry.second, depth);
            if (value.is_null()) value.locate(key.location());
            if (key.text() == "<<") {
                const auto sources = value.is_list() ? value.items() : std::vector{value};
                merged.insert(merged.end(), sources.begin(), sources.end());
                continue;
            }
            if (map.find(key.text())) key.fail("the key \"{}\" is repeated", key.text());
            map.set(key.text(), std::move(value)).locate_key(key.location());
        }
        for (const Node& source : merged) {
            for (const Node& entry : source.entries()) {
                if (!map.find(entry.key())) map.set(entry.key(), entry);
            }
        }
    }

    std::shared_ptr<const std::string> source_;
    bool is_file_;
    int values_ = 0;
};

}  // namespace

Node load_yaml(const std::string& file) {
    if (std::filesystem::is_directory(file)) throw Error("{}: is a folder, not a file", file);
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw Error("{}: {}", file, std::generic_category().message(errno));
    return Reader(file, true).read({std::istreambuf_iterator<char>(stream), {}});
}

Node parse_yaml(const std::string& text, const std::string& source) {
    return Reader(source, false).read(text);
}

}  // namespace coarea
