#pragma once

#include <coarea/image.hpp>
#include <coarea/scene/distribution.hpp>

namespace coarea {

// A latitude-longitude picture of what lies beyond the scene. Directions point toward it.
class Environment {
public:
    Environment(Image picture, const Basis<double>& axes);

    struct Look {
        Vec3 direction;
        Rgb value;
        double density;  // per steradian, of sample()
    };
    Look toward(const Vec3& direction) const;
    Look sample(double u, double v) const;  // in proportion to the brightness, if there is any
    const Rgb& mean() const { return mean_; }
    const Image& picture() const { return picture_; }
    const Basis<double>& axes() const { return axes_; }  // the picture's own, in the scene

private:
    Look at(int column, int row, const Vec3& direction) const;

    Image picture_;
    Basis<double> axes_;
    std::vector<double> cosines_;  // of the rows' edges
    Distribution rows_;
    std::vector<Distribution> columns_;
    Rgb mean_;
};

// Where a direction, or the point with that normal on a sphere, is in such a picture: from 0 to 1,
// and from its top left corner.
std::array<double, 2> longitude_latitude(const Vec3& direction);

}  // namespace coarea
