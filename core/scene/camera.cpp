#include <coarea/scene/camera.hpp>

namespace coarea {

std::optional<Camera::View> Camera::view(const Vec3& point, const Vec3& lens) const {
    const Projection<double> seen = project(point - position, lens);
    if (!seen.in_frame) return std::nullopt;
    const Vec3 eye = orthographic ? point + seen.direction * seen.distance : position + lens;
    return View{{static_cast<int>(seen.x), static_cast<int>(seen.y)},
                {eye, position.surface, position.glass},
                seen.direction,
                seen.importance};
}

Span<double> Camera::clip(const Ray& ray) const {
    return in_frame<double>(ray.origin - position, ray.direction, {}, {0, infinity});
}

Rect Camera::image_of(const Box& box) const {
    if (aperture_radius > 0) return frame();
    Box image = Box::nothing();
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 offset = Vec3{(corner % 2 == 0 ? box.low : box.high).x,
                                 (corner / 2 % 2 == 0 ? box.low : box.high).y,
                                 (corner / 4 == 0 ? box.low : box.high).z} -
                            position;
        if (dot(offset, forward) <= 0) return frame();
        const auto seen = project(offset, {});
        image = image.with(
            Vec3{std::clamp<double>(seen.x, 0, width), std::clamp<double>(seen.y, 0, height)});
    }
    const int x = static_cast<int>(image.low.x), y = static_cast<int>(image.low.y);
    return {x, y, static_cast<int>(image.high.x) + 1 - x, static_cast<int>(image.high.y) + 1 - y};
}

Shape Camera::aperture() const {
    if (!orthographic) return Sphere{position, aperture_radius};
    return Quad::spanning(position + film_offset(0, 0), right * (width * pixel_size),
                          down * (height * pixel_size));
}

}  // namespace coarea
