#pragma once

#include <coarea/image.hpp>
#include <coarea/scene/shapes.hpp>

#include <optional>

namespace coarea {

// Film coordinates are in pixels, from the top left corner. The filter is a box one pixel wide.
struct Camera {
    bool orthographic = false;
    Point position;
    Vec3 right, down, forward;  // of unit length
    int width = 0, height = 0;
    double pixel_size = 0;  // on the film plane: at distance 1, or the orthographic window

    // How a point in the scene is seen.
    struct View {
        Pixel pixel;
        Point eye;
        Vec3 direction;     // toward the eye
        double importance;  // the pixel's value for unit intensity in that direction
    };

    Rect frame() const { return {0, 0, width, height}; }
    Vec3 film_offset(double x, double y) const {
        return (right * (x - width / 2.0) + down * (y - height / 2.0)) * pixel_size;
    }

    Ray ray(double x, double y) const {
        COAREA_PART("camera");
        Ray ray{position, forward};
        if (orthographic) {
            static_cast<Vec3&>(ray.origin) = position + film_offset(x, y);
        } else {
            ray.direction = normalize(forward + film_offset(x, y));
        }
        return ray;
    }

    std::optional<View> view(const Vec3& point) const;  // none outside the frame
    Span<double> clip(const Ray& ray) const;            // the stretch of a ray that is in frame
    Shape aperture() const;                             // where rays start
};

}  // namespace coarea
