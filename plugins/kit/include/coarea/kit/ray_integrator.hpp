// The easiest kind of integrator: give the radiance that arrives along one camera ray.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

class RayIntegrator : public Integrator {
public:
    virtual Rgb radiance(const Scene& scene, const Ray& ray, Sampler& sampler) const = 0;

    std::unique_ptr<Job> start(const Task& task) const final;

private:
    friend class RayBatch;
    Counter rays_{this, "rays", 150, "Camera rays."};
};

}  // namespace coarea
