// Embree's hierarchy over the surfaces that are no meshes. It only proposes candidates: the scene's
// own double-precision tests decide, so that a result does not depend on whether it is used.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

class Scene::Accelerator {
public:
    explicit Accelerator(const Scene& scene);
    Accelerator(const Accelerator&) = delete;
    Accelerator& operator=(const Accelerator&) = delete;
    ~Accelerator();

    Nearest nearest(const Scene& scene, const Ray& ray, double limit, int target) const;

private:
    struct Handles;
    struct Query;

    Sphere bounds_;  // Embree works in this sphere's units, about its centre
    std::unique_ptr<Handles> handles_;
};

}  // namespace coarea
