// Which pixels' straight rays can pass within the radius of each photon, one strip of the film at
// a time from the top.
#pragma once

#include "photons.hpp"

namespace coarea {

class Footprints {
public:
    struct Run {
        const Photon* photon;
        int first, last;  // columns of pixels
    };

    Footprints(const Camera& camera, const std::vector<Photon>& photons, double radius,
               int strip_height);

    // `top` must rise from call to call. The runs' order does not depend on the strips skipped.
    const std::vector<Run>& in_strip(int top);

private:
    // In the camera's frame: right, down and forward.
    struct Axis {
        Vec3 origin, direction;
        Span<double> span;
        const Photon* photon;
        int last_row;
    };
    // Points p with dot(inward, p) + slack >= 0 are within the radius of one side of a film line.
    struct Side {
        Vec3 inward;
        double slack;

        void clip(const Axis& axis, Span<double>& span) const;
    };
    using Coordinate = double Vec3::*;

    Side side(Coordinate along, double pixels, double sign) const;
    std::pair<int, int> extent(const Axis& axis, const Span<double>& span, Coordinate along) const;
    int size(Coordinate along) const { return along == &Vec3::x ? camera_.width : camera_.height; }

    const Camera& camera_;
    double radius_;
    int strip_height_;
    std::vector<std::vector<Axis>> starting_;  // in each strip
    std::size_t started_ = 0;
    std::vector<Axis> active_;
    std::vector<Run> runs_;
};

}  // namespace coarea
