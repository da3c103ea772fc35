// True pixel values, from the definitions alone: no estimator's or scene library's code is used.
// The camera is at the origin with +y up, and depth is measured down -z.
#pragma once

#include <coarea/image.hpp>

namespace coarea::analytic {

struct Lens {
    bool orthographic = false;
    double half_width = 0;  // of the square film, at distance 1
    int pixels = 1;         // along each side
    Vec3 gaze{0, 0, -1};    // level, and of unit length
};

// A layer across the view, between two depths.
struct Fog {
    Rgb sigma_s, sigma_a;
    double g = 0;
    double near = 0, far = 0;
};

// A point light if it has no edges.
struct Lamp {
    Rgb emission;
    Vec3 center, u, v;

    bool is_point() const { return length(u) == 0; }
};

struct Quadrature {
    Rgb value;
    double error;  // relative: the change from a rule of lower order
};

// Single scattering, averaged over a pixel. The lamp must be wholly in or out of the fog, and
// the fog in view must be clear of it, on its lit side: the integrand is then smooth.
Quadrature airlight(const Lens& lens, const Fog& fog, const Lamp& lamp, Pixel pixel);

// The frame's mean, for a quad that is wholly in view of a lens that looks down -z.
Rgb seen_directly(const Lens& lens, const Lamp& lamp);

// Straight through the layer.
Rgb transmittance(const Fog& fog);

}  // namespace coarea::analytic
