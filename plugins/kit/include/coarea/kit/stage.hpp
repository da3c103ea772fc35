// The scene as tile kernels see it: in single precision, with the camera at the origin, so that
// precision does not depend on where the scene sits.
#pragma once

#include <coarea/kit/hull.hpp>
#include <coarea/scene/scene.hpp>

namespace coarea {

// The surfaces that some family of rays can meet.
struct Obstacles {
    struct Ball {
        SphereOf<float> shape;
        int surface;
        bool leaving;
    };
    struct Flat {
        QuadOf<float> shape;
        int surface;
    };
    std::vector<Ball> balls;
    std::vector<Flat> flats;           // in the scene's order
    std::vector<BoxOf<float>> meshes;  // a few boxes that hold them

    std::size_t size() const { return balls.size() + flats.size(); }  // without the meshes
};

struct Stage {
    explicit Stage(const Scene& source);

    Vec3f local(const Vec3& point) const { return (point - scene.camera().position).as<float>(); }

    // For rays that start on the surface `from` and end on `to`; either may be no_surface. Only a
    // sphere that they start on can still block them, and not even that if they leave it outward.
    Obstacles obstacles(const Hull& hull, int from, int to, bool may_leave_inward) const;
    // Whether the shape may reach outside the fog's bounds.
    bool sticks_out(const Shape& shape) const {
        return fog_box && !encloses(*fog_box, bounding_box(shape));
    }

    const Scene& scene;
    Vec3f from_meshes;      // turns a point on the stage into one from the meshes' origin
    Rgbf sigma_s, sigma_t;  // at density 1
    float g;
    bool grey;      // extinction is the same in every channel
    bool has_grid;  // so transmittance comes from through_grid(), and not from a length of fog
    std::optional<Box> fog_box;          // the medium's bounds, cut to its grid's
    std::optional<BoxOf<float>> bounds;  // that, on the stage
};

}  // namespace coarea
