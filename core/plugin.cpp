#include <coarea/plugin.hpp>

namespace coarea {

Plugin::~Plugin() = default;

void Plugin::assign(const Node& settings) {
    Node given = Node::map();
    for (const Node& entry : settings.entries()) {
        if (entry.key() != "type") given.set(entry.key(), entry);
    }
    std::vector<std::string> valid;
    valid.reserve(parameters_.size());
    for (const Parameter* parameter : parameters_) valid.push_back(parameter->name());
    given.allow(name_, valid);
    for (Parameter* parameter : parameters_) {
        if (const Node* value = given.find(parameter->name())) parameter->assign(*value);
    }
}

Node Plugin::settings() const {
    Node settings = Node::map({{"type", name_}});
    for (const Parameter* parameter : parameters_) {
        settings.set(parameter->name(), parameter->node());
    }
    return settings;
}

Node Plugin::describe() const {
    const auto listed = [](const std::vector<const Declaration*>& declarations) {
        Node list = Node::list();
        for (const Declaration* item : declarations) {
            list.push(Node::map({{"name", item->name()}, {"help", item->help()}}));
        }
        return list;
    };
    Node parameters = Node::list();
    for (const Parameter* parameter : parameters_) parameters.push(parameter->describe());
    return Node::map({{"name", name_},
                      {"summary", summary_},
                      {"file", file_},
                      {"instruction_set", build_},
                      {"parts", Node::list_of(parts_)},
                      {"parameters", parameters},
                      {"counters", listed(counters_)},
                      {"images", listed(layers_)}});
}

}  // namespace coarea
