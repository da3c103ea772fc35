#include <coarea/scene/camera.hpp>

namespace coarea {

std::optional<Camera::View> Camera::view(const Vec3& point) const {
    const Vec3 offset = point - position;
    const double depth = dot(offset, forward);
    if (depth <= 0) return std::nullopt;
    const double pixels_per_length = 1 / (orthographic ? pixel_size : pixel_size * depth);
    const double x = dot(offset, right) * pixels_per_length + width / 2.0;
    const double y = dot(offset, down) * pixels_per_length + height / 2.0;
    const bool in_frame = x >= 0 && x < width && y >= 0 && y < height;
    if (!in_frame) return std::nullopt;

    View view{
        {static_cast<int>(x), static_cast<int>(y)}, position, -forward, square(pixels_per_length)};
    if (orthographic) {
        static_cast<Vec3&>(view.eye) = point - forward * depth;
    } else {
        const double distance = length(offset);
        view.direction = offset * (-1 / distance);
        view.importance *= distance / depth;
    }
    return view;
}

Span<double> Camera::clip(const Ray& ray) const {
    Span<double> span{0, infinity};
    const auto keep = [&](const Vec3& inward, double slack) {
        const double height_above = dot(ray.origin - position, inward) + slack;
        const double climb = dot(ray.direction, inward);
        if (climb > 0) span.near = max(span.near, -height_above / climb);
        if (climb < 0) span.far = min(span.far, -height_above / climb);
        if (climb == 0 && height_above < 0) span.far = 0;
    };
    keep(forward, 0);
    for (const auto& [axis, pixels] : {std::pair{right, width}, std::pair{down, height}}) {
        const double half = pixel_size * pixels / 2;
        for (const Vec3& side : {axis, -axis}) {
            keep(orthographic ? side : side + forward * half, orthographic ? half : 0);
        }
    }
    return span;
}

Shape Camera::aperture() const {
    if (!orthographic) return Sphere{position, 0};
    return Quad::spanning(position + film_offset(0, 0), right * (width * pixel_size),
                          down * (height * pixel_size));
}

}  // namespace coarea
