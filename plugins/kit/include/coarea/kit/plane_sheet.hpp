// The flat sheet origin + a * first + b * second, whose swept coordinates are a and b.
#pragma once

#include <coarea/kit/sheet.hpp>

namespace coarea {

class PlaneSheet : public SheetBase {
public:
    static constexpr bool curved = false;  // J vanishes linearly, and only a mixture cures that

    using Seen = Lanes;
    struct Crossing : coarea::Crossing {
        Mask inside;
        Lanes a, b;
    };

    PlaneSheet(const Stage& stage, const Vec3& origin, const Vec3& first, const Vec3& second) {
        COAREA_PART("plane sheet");
        const Quad patch = Quad::spanning(origin, first, second);
        origin_ = stage.local(origin);
        normal_ = patch.normal.as<float>();
        a_dual_ = patch.u_dual.as<float>();
        b_dual_ = patch.v_dual.as<float>();
        area_ = patch.area();
    }

    Seen see(const Line& line) const { return dot(normal_, line.direction) * area_; }
    static Lanes fold(Seen a, Seen b) { return a * b; }

protected:
    // Leaves the last leg, and `inside`, for the derived sheet to fill in.
    Crossing meet(const CameraRay& ray) const {
        const Vec3Lanes offset = ray.origin - origin_;
        const Lanes facing = dot(normal_, ray.direction), distance = -dot(normal_, offset) / facing;
        const Vec3Lanes point = offset + ray.direction * distance;
        return {{.distance = distance, .facing = facing},
                all_lanes(),
                dot(a_dual_, point),
                dot(b_dual_, point)};
    }
    Lanes jacobian(const Crossing& at) const { return abs(at.facing) * area_; }

private:
    Vec3f origin_, normal_, a_dual_, b_dual_;
    float area_;
};

}  // namespace coarea
