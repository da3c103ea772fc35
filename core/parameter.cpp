#include <coarea/plugin.hpp>
#include <coarea/unreadable.hpp>

namespace coarea {

Node unreadable_value() {
    static const auto mark = std::make_shared<const std::string>("an unreadable value");
    Node value = Node::list({Node::list({Node()})});
    value.locate({mark});
    return value;
}

Parameter::Parameter(Plugin* owner, std::string name, Node initial, std::string help)
    : Declaration(owner, std::move(name), std::move(help)),
      initial_(std::move(initial)),
      value_(initial_) {
    owner->parameters_.push_back(this);
}

void Parameter::assign(const Node& value) {
    const bool is_probe = value.location().source == unreadable_value().location().source;
    value_ = is_probe ? value : checked(value);
    value_.locate(value.location());
}

Node Parameter::describe() const {
    return Node::map({{"name", name()}, {"type", type()}, {"default", initial_}, {"help", help()}});
}

std::string NumberParameter::type() const {
    return fmt::format("number, {} to {}", range_.min, range_.max);
}

std::string IntegerParameter::type() const {
    return fmt::format("integer, {} to {}", range_.min, range_.max);
}

Counter::Counter(Plugin* owner, std::string name, double cost, std::string help)
    : Declaration(owner, std::move(name), std::move(help)), cost_(cost) {
    owner->counters_.push_back(this);
}

Layer::Layer(Plugin* owner, std::string name, std::string help)
    : Declaration(owner, std::move(name), std::move(help)) {
    owner->layers_.push_back(this);
}

}  // namespace coarea
