// Lengths that come from the scene, so that no default has a unit.
#pragma once

#include <coarea/scene/scene.hpp>

#include <algorithm>

namespace coarea {

// From the camera to the median shape or light.
inline double typical_distance(const Scene& scene) {
    std::vector<double> distances;
    const auto add = [&](const Sphere& bounds) {
        const double distance = max(length(bounds.center - scene.camera().position), bounds.radius);
        if (distance > 0) distances.push_back(distance);
    };
    for (const Surface& surface : scene.surfaces()) add(bounding_sphere(surface.shape));
    for (const Light& light : scene.lights()) add(light.bounds());
    if (distances.empty()) return 1 / scene.medium().sigma_t().peak();  // the only length left
    std::ranges::sort(distances);
    return distances[distances.size() / 2];
}

// The radius that was given or, for 0, a pixel's width at the typical distance.
inline double radius_or_pixel(double given, const Scene& scene) {
    const Camera& camera = scene.camera();
    if (given > 0) return given;
    return camera.pixel_size * (camera.orthographic ? 1 : typical_distance(scene));
}

}  // namespace coarea
