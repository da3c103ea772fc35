// Single scattering by photon spheres: draw a point on a light and a distance, and sweep all
// directions.
#include <coarea/kit/sheet_integrator.hpp>

#include "shells.hpp"

namespace coarea {
namespace {

class PhotonSphere final : public DirectSheetIntegrator<Shells> {};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::PhotonSphere, "sphere", "Single scattering by photon spheres.")
