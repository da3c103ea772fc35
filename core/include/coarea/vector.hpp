// Vectors and colours. The components may be doubles, floats or SIMD lanes, and may be mixed, so
// that one formula serves scalar and wide code.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

namespace coarea {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

// The scalar forms of what lanes offer.
using std::abs;
using std::exp;
using std::sqrt;
inline double select(bool condition, double yes, double no) { return condition ? yes : no; }
inline bool any(bool condition) { return condition; }
inline double min(double a, double b) { return b < a ? b : a; }
inline double max(double a, double b) { return a < b ? b : a; }
// The cosine and sine of a fraction of a circle.
inline std::array<double, 2> on_circle(double turn) {
    return {std::cos(2 * pi * turn), std::sin(2 * pi * turn)};
}

template <class T>
T square(const T& x) {
    return x * x;
}

template <class T>
struct Vector {
    T x{}, y{}, z{};

    template <class U>
    Vector<U> as() const {
        return {U(x), U(y), U(z)};
    }
};
using Vec3 = Vector<double>;
using Vec3f = Vector<float>;

template <class A, class B>
auto operator+(const Vector<A>& a, const Vector<B>& b) -> Vector<decltype(a.x + b.x)> {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class A, class B>
auto operator-(const Vector<A>& a, const Vector<B>& b) -> Vector<decltype(a.x - b.x)> {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class A>
Vector<A> operator-(const Vector<A>& a) {
    return {-a.x, -a.y, -a.z};
}
template <class A, class S>
auto operator*(const Vector<A>& a, const S& s) -> Vector<decltype(a.x * s)> {
    return {a.x * s, a.y * s, a.z * s};
}
template <class A, class B>
auto dot(const Vector<A>& a, const Vector<B>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class A, class B>
auto cross(const Vector<A>& a, const Vector<B>& b) -> Vector<decltype(a.x * b.x)> {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class A>
A length(const Vector<A>& a) {
    return sqrt(dot(a, a));
}
template <class A>
Vector<A> normalize(const Vector<A>& a) {
    return a * (A(1) / length(a));
}

// A right-handed orthonormal basis.
template <class T>
struct Basis {
    Vector<T> x, y, z;

    template <class U>
    auto to_local(const Vector<U>& v) const -> Vector<decltype(dot(x, v))> {
        return {dot(x, v), dot(y, v), dot(z, v)};
    }
    template <class U>
    auto to_world(const Vector<U>& v) const {
        return x * v.x + y * v.y + z * v.z;
    }
    template <class U>
    Basis<U> as() const {
        return {x.template as<U>(), y.template as<U>(), z.template as<U>()};
    }
};

template <class Flag, class T>
Vector<T> select(const Flag& condition, const Vector<T>& yes, const Vector<T>& no) {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y),
            select(condition, yes.z, no.z)};
}

// Without a branch, after Duff and others (2017).
template <class T>
Basis<T> basis_about(const Vector<T>& axis) {
    const T sign = select(axis.z < 0, -1, 1), a = -1 / (sign + axis.z), b = axis.x * axis.y * a;
    return {{1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x},
            {b, sign + axis.y * axis.y * a, -axis.y},
            axis};
}

// The unit vector at a polar cosine from `axis`, turned about it by a fraction of a circle.
template <class T>
Vector<T> direction_about(const Vector<T>& axis, const std::type_identity_t<T>& cosine,
                          const std::type_identity_t<T>& turn) {
    const T sine = sqrt(max(1 - cosine * cosine, 0));
    const auto [x, y] = on_circle(turn);
    return basis_about(axis).to_world(Vector<T>{sine * x, sine * y, cosine});
}

template <class T>
struct Color {
    T r{}, g{}, b{};

    static Color grey(const T& value) { return {value, value, value}; }
    const T& operator[](int channel) const { return channel == 0 ? r : channel == 1 ? g : b; }
    T& operator[](int channel) { return channel == 0 ? r : channel == 1 ? g : b; }
    T sum() const { return r + g + b; }
    T mean() const { return sum() / T(3); }
    T peak() const { return max(r, max(g, b)); }
    template <class U>
    Color<U> as() const {
        return {U(r), U(g), U(b)};
    }
    Color& operator+=(const Color& other) { return *this = *this + other; }
    template <class S>
    Color& operator*=(const S& factor) {
        return *this = *this * factor;
    }
};
using Rgb = Color<double>;
using Rgbf = Color<float>;

template <class A, class B>
auto operator+(const Color<A>& a, const Color<B>& b) -> Color<decltype(a.r + b.r)> {
    return {a.r + b.r, a.g + b.g, a.b + b.b};
}
template <class A, class B>
auto operator-(const Color<A>& a, const Color<B>& b) -> Color<decltype(a.r - b.r)> {
    return {a.r - b.r, a.g - b.g, a.b - b.b};
}
template <class A, class B>
auto operator*(const Color<A>& a, const Color<B>& b) -> Color<decltype(a.r * b.r)> {
    return {a.r * b.r, a.g * b.g, a.b * b.b};
}
template <class A, class S>
    requires(!requires(S s) { s.r; })
auto operator*(const Color<A>& a, const S& s) -> Color<decltype(a.r * s)> {
    return {a.r * s, a.g * s, a.b * s};
}
template <class Flag, class T>
Color<T> select(const Flag& condition, const Color<T>& yes, const Color<T>& no) {
    return {select(condition, yes.r, no.r), select(condition, yes.g, no.g),
            select(condition, yes.b, no.b)};
}
inline Rgb operator*(double s, const Rgb& a) { return a * s; }
inline Rgb operator/(const Rgb& a, double s) { return a * (1 / s); }

}  // namespace coarea
