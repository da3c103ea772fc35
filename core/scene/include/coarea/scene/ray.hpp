#pragma once

#include <coarea/vector.hpp>

namespace coarea {

inline constexpr int no_surface = -1;

// A position that knows which surface it lies on, and whether it is inside glass. Rays leave and
// reach surfaces by this knowledge, not by an offset, so that scenes have no preferred scale.
struct Point : Vec3 {
    int surface = no_surface;
    bool in_glass = false;  // on glass itself: the side toward which the path leaves
};

struct Ray {
    Point origin;
    Vec3 direction;  // of unit length

    // A point in the open, not on a surface.
    Point at(double distance) const {
        return {origin + direction * distance, no_surface, origin.in_glass};
    }
};

// A stretch of a ray. It is empty unless near < far.
template <class T>
struct Span {
    T near{}, far{};

    T length() const { return max(far - near, T(0)); }
    Span overlap(const Span& other) const { return {max(near, other.near), min(far, other.far)}; }
};

}  // namespace coarea
