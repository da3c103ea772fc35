// What a sheet tells the gather. A sheet is the surface that a light path's last scattering
// point sweeps as two of its coordinates vary; see docs/estimators.md. Its type derives from
// SheetBase, and provides:
//
//   static constexpr bool curved;                whether 1 / J can be integrated across a fold
//   Seen see(const Line&) const;                 anything that is linear in the line
//   Lanes fold(const Seen&, const Seen&) const;  bilinear, with fold(s, s) = J^2 for a unit ray
//   void cross(const CameraRay&, const Seen&, Lanes jacobian, visit) const;
//                                                calls visit(crossing) for each root
//   Arrival arrive(const Crossing&, const CameraRay&, Mask active) const;
//
// To cross a grid, a sheet with legs before its last takes a fourth argument, `LegList*`, in
// arrive(), and lists them there unless it is null.
//
// RevolvedSheet and PlaneSheet provide most of this.
#pragma once

#include <coarea/kit/tile_view.hpp>

namespace coarea {

// A ray in Pluecker coordinates, or its rate of change across the film.
struct Line {
    Vec3Lanes direction, moment;
    bool central;  // the moment is zero

    static Line of(const CameraRay& ray) {
        return {ray.direction, ray.central ? Vec3Lanes() : cross(ray.origin, ray.direction),
                ray.central};
    }
};

// A sheet with edges of its own derives from this, and adds `Mask inside`.
struct Crossing {
    Lanes distance;       // along the camera ray
    Lanes travel;         // along the light's last leg; the sheet is where this is above 0
    Vec3Lanes direction;  // of that leg
    Lanes cosine;         // between that leg and the camera ray
    Lanes facing;         // between the sheet's normal and the camera ray
};

// The path before the last leg, as recovered at a crossing.
struct Arrival {
    Mask open;
    Lanes weight = 1;  // what varies over the sheet besides transmittance
    Lanes fog_length = 0;
};

using LegList = std::vector<Leg>;

// Where last legs start: on a light or a ball.
struct Source {
    Shape shape;
    int surface;
};

struct SheetBase {
    static constexpr int anywhere = -1;

    Rgbf power;  // emitted, per unit of the swept coordinates, over the density of the others
    PathSet::State state = PathSet::dead;  // of the transport, after the scattering on the sheet
    int source = anywhere;                 // which of the family's Sources last legs start from
    int light = -1;                        // its place in the scene, if last legs start on it
    bool dispersed = false;                // whether the sheet depends on the wavelength

    static bool may_cross(const Hull& /*rays*/) { return true; }  // a sheet may know better
};

// A path that scatters once, straight from a light, as a mixture's members are asked about it.
struct DirectPath {
    int light;
    Vec3Lanes direction, camera;  // of the light's leg, and of the camera ray
    Lanes travel;
};

// Gives the share of a direct path that falls to one member of a mixture.
class Weigher {
public:
    virtual ~Weigher() = default;
    virtual Lanes weight(const DirectPath& path) const = 0;
};

// What a sheet plugin offers to `mixture`. Both must be built for the same instruction set.
class MixableJob : public Job {
public:
    // The density of the sampled coordinates times J, for one pass, with the emitter's unit
    // square, the direction's cosine and azimuth, and the distance as the five coordinates.
    virtual Lanes rate(const DirectPath& path) const = 0;
    virtual bool has_rate() const = 0;

    std::shared_ptr<const Weigher> weigher;  // set before the first batch
};

}  // namespace coarea
