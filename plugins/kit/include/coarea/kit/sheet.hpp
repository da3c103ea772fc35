// What a sheet tells the gather. A sheet is the surface that a light path's last scattering
// point sweeps as two of its coordinates vary; see docs/estimators.md. Its type provides:
//
//   Rgbf power;   emitted power per unit of the swept coordinates, over the density of the rest
//   int source;   which of the family's Sources its last legs start from
//   Seen see(const Line&) const;                 anything that is linear in the line
//   Lanes fold(const Seen&, const Seen&) const;  bilinear, with fold(s, s) = J^2 for a unit ray
//   void cross(const CameraRay&, const Seen&, Lanes jacobian, visit) const;
//                                                calls visit(crossing) for each root
//   Arrival arrive(const Crossing&, Mask active) const;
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

// Where last legs start: on a light or a ball.
struct Source {
    Shape shape;
    int surface;
};

}  // namespace coarea
