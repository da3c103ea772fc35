// Dispersion, the same way in every estimator: a path carries one wavelength, and a colour whose
// mean over the wavelengths is exactly white. So a path that does not depend on the wavelength
// may leave the colour out, and without dispersion the film is the RGB film.
#pragma once

#include <coarea/vector.hpp>

namespace coarea {

struct Wavelength {
    static constexpr double shortest = 380, longest = 720;
    static constexpr double reference = 587.56;  // the helium d line, at which `ior` is given

    double nanometres = reference;
    Rgb weight = Rgb::grey(1);  // the three channels' responses over the density

    static Wavelength sample(double u);  // rises with u, so it keeps u's stratification
};

}  // namespace coarea
