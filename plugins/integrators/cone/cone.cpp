// Single scattering by photon cones: draw a point on a light and a polar angle, and sweep the
// azimuth and the distance. The axis is a quad light's normal, or the camera's vertical.
#include <coarea/kit/sheet_integrator.hpp>

#include "cones.hpp"

namespace coarea {
namespace {

class Cone final : public DirectSheetIntegrator<Cones> {};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Cone, "cone", "Single scattering by photon cones.")
