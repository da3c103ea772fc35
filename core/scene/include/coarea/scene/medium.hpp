#pragma once

#include <coarea/scene/shapes.hpp>

#include <optional>

namespace coarea {

// Per steradian. `cosine` is between the light's directions of travel before and after.
template <class Real, class T>
T henyey_greenstein(Real g, const T& cosine) {
    COAREA_PART("phase");
    // 1 + g^2 - 2 g cos, as two terms that cannot cancel as g nears 1 or -1.
    const Real strength = abs(g), sign = g < 0 ? -1 : 1;
    const T base = square(1 - strength) + 2 * strength * abs(T(1) - sign * cosine);
    return Real((1 - strength) * (1 + strength) / Real(4 * pi)) / (base * sqrt(base));
}

struct Medium {
    Rgb sigma_s, sigma_a;  // per unit length
    double g = 0;
    std::optional<Box> bounds;

    Rgb sigma_t() const { return sigma_s + sigma_a; }
    double phase(double cosine) const { return henyey_greenstein(g, cosine); }

    // A new direction of travel, whose density per steradian is phase().
    Vec3 sample_phase(const Vec3& travel, double u, double turn) const {
        COAREA_PART("phase");
        // The inverse of the distribution, arranged to hold at g = 0.
        const double s = 2 * u - 1;
        const double cosine =
            (s + g * (0.5 * (s * s + 3) + g * (s + 0.5 * g * (s * s - 1)))) / square(1 + g * s);
        return direction_about(travel, cosine, turn);
    }

    Rgb transmittance(double distance) const {
        COAREA_PART("transmittance");
        const auto of = [distance](double sigma) { return sigma > 0 ? exp(-sigma * distance) : 1; };
        const Rgb sigma = sigma_t();
        const double red = of(sigma.r);
        return {red, sigma.g == sigma.r ? red : of(sigma.g),
                sigma.b == sigma.r ? red : of(sigma.b)};
    }
};

// The exponential distribution of distances, cut off at a length that may be infinite.
template <class T>
class FreeFlight {
public:
    FreeFlight(const T& sigma, const T& length) : sigma_(sigma) {
        using std::expm1;
        COAREA_PART("free flight");
        mass_ = -expm1(-sigma * length);
    }
    T sample(const T& u) const {
        using std::log1p;
        return -log1p(-u * mass_) / sigma_;
    }
    T density(const T& distance) const { return peak() * exp(-sigma_ * distance); }  // per length
    T peak() const { return sigma_ / mass_; }

private:
    T sigma_, mass_;
};

}  // namespace coarea
