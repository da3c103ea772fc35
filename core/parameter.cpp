#include <coarea/plugin.hpp>

namespace coarea {

Parameter::Parameter(Plugin* owner, std::string name, Node initial, std::string help)
    : Declaration(owner, std::move(name), std::move(help)),
      initial_(std::move(initial)),
      value_(initial_) {
    owner->parameters_.push_back(this);
}

void Parameter::assign(const Node& value) {
    value_ = checked(value);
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
