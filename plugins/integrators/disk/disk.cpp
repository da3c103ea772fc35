// Single scattering by photon disks: draw a point on a light and an azimuth, and sweep the polar
// angle and the distance into a half-plane through the axis, which is the cone's.
#include <coarea/kit/sheet_integrator.hpp>

#include "disks.hpp"

namespace coarea {
namespace {

class PhotonDisk final : public DirectSheetIntegrator<Disks> {};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::PhotonDisk, "disk", "Single scattering by photon disks.")
