// Node to JSON and back: the only file that uses the JSON library.
#include <coarea/node.hpp>

#include <nlohmann/json.hpp>

namespace coarea {
namespace {

using Json = nlohmann::ordered_json;

Json encode(const Node& node) {
    Json json;
    switch (node.kind()) {
        case Node::Kind::null: break;
        case Node::Kind::text: json = node.text(); break;
        case Node::Kind::boolean: json = node.boolean(); break;
        case Node::Kind::number:
            if (std::isfinite(node.number())) json = Json::parse(node.text());
            break;
        case Node::Kind::list:
            json = Json::array();
            for (const Node& item : node.items()) json.push_back(encode(item));
            break;
        case Node::Kind::map:
            json = Json::object();
            for (const Node& entry : node.entries()) json[entry.key()] = encode(entry);
            break;
    }
    return json;
}

Node decode(const Json& json) {
    if (json.is_string()) return json.get<std::string>();
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_unsigned()) return json.get<std::uint64_t>();
    if (json.is_number_integer()) return json.get<std::int64_t>();
    if (json.is_number()) return json.get<double>();
    Node node = json.is_array() ? Node::list() : json.is_object() ? Node::map() : Node();
    for (const auto& item : json.items()) {
        if (json.is_array()) node.push(decode(item.value()));
        if (json.is_object()) node.set(item.key(), decode(item.value()));
    }
    return node;
}

}  // namespace

std::string to_json(const Node& node, int indent) {
    return encode(node).dump(indent, ' ', false, Json::error_handler_t::replace);
}

Node parse_json(const std::string& text, const std::string& source) {
    try {
        return decode(Json::parse(text));
    } catch (const Json::exception& error) {
        throw Error("{}: invalid JSON: {}", source, error.what());
    }
}

}  // namespace coarea
