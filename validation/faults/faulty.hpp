// The base of the estimators that are wrong on purpose. With fault=none each is right, which
// shows that a gate's FAIL is owed to the fault alone.
#pragma once

#include <coarea/kit/ray_integrator.hpp>

namespace coarea {

// `Fault` is an enumeration that starts with `none`, and `names` spells it.
template <class Fault>
class Faulty : public RayIntegrator {
protected:
    explicit Faulty(std::vector<std::string> names) : names_(std::move(names)) {}
    bool has(Fault fault) const { return fault == fault_; }

private:
    void configure() override {
        fault_ = static_cast<Fault>(std::ranges::find(names_, choice_()) - names_.begin());
    }

    std::vector<std::string> names_;
    ChoiceParameter choice_{this, "fault", names_, "The mistake to make."};
    Fault fault_ = Fault::none;
};

}  // namespace coarea
