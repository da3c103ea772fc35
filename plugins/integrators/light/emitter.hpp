// Starts light paths, aiming them at specular shapes as far as the transport asks for those, and
// past the eye.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

class Emitter {
public:
    Emitter(const Scene& scene, const Light& light, const PathSet& paths);

    const Light& light() const { return *light_; }
    bool emits_rays() const { return aimed_ > 0 || broad_; }
    double importance() const;  // about the power that can matter

    struct Emission {
        Vec3 direction;
        double density;  // per steradian
    };
    Emission sample(const Vec3& origin, double u, double turn) const;

private:
    const Light* light_;
    std::vector<Sphere> targets_;
    bool broad_ = false;       // some wanted path does not start at a target
    std::optional<Vec3> eye_;  // if direct rays can pass it closely, in the fog
    double aimed_ = 0;         // the chance of aiming
};

}  // namespace coarea
