#include <coarea/scene/material.hpp>

namespace coarea {

Rgb Texture::at(double u, double v) const {
    struct Between {
        int first, second;
        double share;
    };
    const auto between = [](double coordinate, int size) {
        const double texel = (coordinate - std::floor(coordinate)) * size + 0.5;
        const int second = static_cast<int>(texel);
        return Between{second == 0 ? size - 1 : second - 1, second == size ? 0 : second,
                       texel - second};
    };
    const Between x = between(u * repeat[0], picture.width);
    const Between y = between(-v * repeat[1], picture.height);
    const auto row = [&](int at) {
        return picture.at(x.first, at) * (1 - x.share) + picture.at(x.second, at) * x.share;
    };
    return row(y.first) * (1 - y.share) + row(y.second) * y.share;
}

}  // namespace coarea
