#pragma once

#include <coarea/image.hpp>
#include <coarea/scene/shapes.hpp>

#include <optional>

namespace coarea {

// What a camera does to directions, for doubles and lanes alike. Points are offsets from its
// position. Film coordinates are in pixels from the top left corner, and the filter is a box.
template <class Real>
struct OpticsOf {
    bool orthographic = false;
    Vector<Real> right, down, forward;  // of unit length
    int width = 0, height = 0;
    Real pixel_size = 0;  // on the film plane: at distance 1, or the orthographic window
    Real aperture_radius = 0, focus_distance = 1;

    template <class T>
    struct Shot {
        Vector<T> origin, direction;
    };
    template <class T>
    struct Projection {
        T x, y;
        decltype(T() < T()) in_frame;
        Vector<T> direction;  // toward the eye
        T distance;           // to the eye
        T importance;         // the pixel's value for unit intensity in that direction
    };

    template <class T>
    Vector<T> film_offset(const T& x, const T& y) const {
        return right * ((x - Real(width) / 2) * pixel_size) +
               down * ((y - Real(height) / 2) * pixel_size);
    }
    template <class T>
    Vector<T> lens_point(const T& u, const T& turn) const {  // uniform in area
        if (aperture_radius == 0) return {};
        const auto [x, y] = on_circle(turn);
        return (right * x + down * y) * (aperture_radius * sqrt(u));
    }

    template <class T>
    Shot<T> shoot(const T& x, const T& y, const Vector<T>& lens) const {
        COAREA_PART("camera");
        if (orthographic) return {film_offset(x, y), forward.template as<T>()};
        return {lens, normalize(forward + film_offset(x, y) - lens * (1 / focus_distance))};
    }

    template <class T>
    Projection<T> project(const Vector<T>& point, const Vector<T>& lens) const {
        COAREA_PART("camera");
        const Vector<T> offset = aperture_radius > 0 ? point - lens : point;
        const T depth = dot(offset, forward);
        const T scale = orthographic ? T(1 / pixel_size) : 1 / (pixel_size * depth);
        Projection<T> seen{dot(offset, right) * scale + Real(width) / 2,
                           dot(offset, down) * scale + Real(height) / 2,
                           {},
                           (-forward).template as<T>(),
                           depth,
                           square(scale)};
        if (aperture_radius > 0) {
            seen.x = seen.x + dot(lens, right) / (focus_distance * pixel_size);
            seen.y = seen.y + dot(lens, down) / (focus_distance * pixel_size);
        }
        seen.in_frame = depth > 0 && seen.x >= 0 && seen.x < Real(width) && seen.y >= 0 &&
                        seen.y < Real(height);
        if (orthographic) return seen;
        seen.distance = length(offset);
        seen.direction = offset * (-1 / seen.distance);
        seen.importance = seen.importance * seen.distance * scale * pixel_size;
        return seen;
    }

    // The part of a stretch of ray that is in frame, as seen from a point of the lens.
    template <class T>
    Span<T> in_frame(const Vector<T>& origin, const Vector<T>& direction, const Vector<T>& lens,
                     Span<T> span) const {
        const Vector<T> from = origin - lens;
        const T depth = dot(from, forward), sinking = dot(direction, forward);
        if (orthographic) span = keep_above(span, depth, sinking);
        for (const auto& [axis, pixels] : {std::pair{right, width}, std::pair{down, height}}) {
            const Real half = pixel_size * static_cast<Real>(pixels) / 2;
            const T shear = dot(lens, axis) * (1 / focus_distance);
            const T across = dot(from, axis) + depth * shear,
                    drift = dot(direction, axis) + sinking * shear;
            const T room = orthographic ? half : half * depth,
                    opening = orthographic ? 0 : half * sinking;
            span = keep_above(keep_above(span, room - across, opening - drift), room + across,
                              opening + drift);
        }
        return span;
    }

    OpticsOf<float> in_floats() const {
        return {orthographic,
                right.template as<float>(),
                down.template as<float>(),
                forward.template as<float>(),
                width,
                height,
                float(pixel_size),
                float(aperture_radius),
                float(focus_distance)};
    }
};

// `lens` is from lens_point(), and matters only for a thin lens.
struct Camera : OpticsOf<double> {
    Point position;

    // How a point in the scene is seen.
    struct View {
        Pixel pixel;
        Point eye;
        Vec3 direction;     // toward the eye
        double importance;  // the pixel's value for unit intensity in that direction
    };

    Rect frame() const { return {0, 0, width, height}; }
    Vec3 film_offset(double x, double y) const { return OpticsOf::film_offset(x, y); }

    Ray ray(double x, double y, const Vec3& lens = {}) const {
        const auto [offset, direction] = shoot(x, y, lens);
        return {{position + offset, position.surface, position.glass}, direction};
    }
    // The density of that ray's direction over the whole film, per steradian. Not orthographic.
    double direction_density(const Vec3& direction) const {
        return 1 / (square(pixel_size) * width * height * std::pow(dot(direction, forward), 3));
    }

    std::optional<View> view(const Vec3& point,
                             const Vec3& lens = {}) const;  // none outside the frame
    Span<double> clip(const Ray& ray) const;  // the stretch in frame, from the lens's centre
    Rect image_of(const Box& box) const;      // the pixels in which it may be seen
    Shape aperture() const;                   // where rays start
};

}  // namespace coarea
