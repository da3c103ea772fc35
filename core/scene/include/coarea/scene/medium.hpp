#pragma once

#include <coarea/scene/density.hpp>

#include <optional>

namespace coarea {

// Per steradian. `cosine` is between the light's directions of travel before and after.
template <class Real, class T>
T henyey_greenstein(Real g, const T& cosine) {
    COAREA_PART("phase");
    // 1 + g^2 - 2 g cos, as two terms that cannot cancel as g nears 1 or -1.
    const Real strength = abs(g);
    const T base = square(1 - strength) + abs(2 * strength - 2 * g * cosine);
    return (1 - strength) * (1 + strength) * Real(1 / (4 * pi)) / (base * sqrt(base));
}

// A new direction of travel with that density.
template <class T>
Vector<T> sample_henyey_greenstein(const T& g, const Vector<T>& travel, const T& u, const T& turn) {
    COAREA_PART("phase");
    // The inverse of the distribution, as the drop from the lobe's axis. It holds at g = 0, and
    // nothing in it cancels as g nears 1 or -1.
    const T strength = abs(g), gap = 1 - strength;
    const T drop = 2 * (1 - u) * (1 + strength * u) * square(gap / (gap + 2 * strength * u));
    const T sine = sqrt(max(drop * (2 - drop), 0));
    const auto [x, y] = on_circle(turn);
    return basis_about(travel).to_world(
        Vector<T>{sine * x, sine * y, select(g < 0, drop - 1, 1 - drop)});
}

struct Medium {
    Rgb sigma_s, sigma_a;  // per unit length
    double g = 0;
    std::optional<Box> bounds;
    std::shared_ptr<const Density> density;  // multiplies both coefficients, if there is a grid

    double density_at(const Vec3& point) const { return density ? density->at(point) : 1; }
    Rgb sigma_t() const { return sigma_s + sigma_a; }
    double phase(double cosine) const { return henyey_greenstein(g, cosine); }

    // A new direction of travel, whose density per steradian is phase().
    Vec3 sample_phase(const Vec3& travel, double u, double turn) const {
        return sample_henyey_greenstein(g, travel, u, turn);
    }

    Rgb transmittance(double distance) const {  // at density 1
        COAREA_PART("transmittance");
        const auto of = [distance](double sigma) { return sigma > 0 ? exp(-sigma * distance) : 1; };
        const Rgb sigma = sigma_t();
        const double red = of(sigma.r);
        return {red, sigma.g == sigma.r ? red : of(sigma.g),
                sigma.b == sigma.r ? red : of(sigma.b)};
    }
};

// A path's weight, where one channel draws all of its free flights. Dividing by the mean of the
// three channels' densities for the whole path keeps coloured weights bounded.
template <class T>
struct Throughput {
    Color<T> weight = Color<T>::grey(T(1));
    Color<T> likelihood = Color<T>::grey(T(1));  // each channel's density, over their mean

    void fly(const Color<T>& value, const Color<T>& density) {
        likelihood *= density;
        const T sum = likelihood.sum(), scale = select(sum > 0, 3 / sum, 0);
        likelihood *= scale;
        weight *= value * scale;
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
