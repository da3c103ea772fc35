#include <coarea/scene/environment.hpp>

namespace coarea {

std::array<double, 2> longitude_latitude(const Vec3& direction) {
    return {0.5 + std::atan2(direction.x, -direction.z) / (2 * pi),
            std::acos(std::clamp(direction.y, -1.0, 1.0)) / pi};
}

Environment::Environment(Image picture, const Basis<double>& axes)
    : picture_(std::move(picture)), axes_(axes), cosines_{1} {
    for (int row = 0; row < picture_.height; ++row) {
        cosines_.push_back(std::cos(pi * (row + 1) / picture_.height));
        const double share = (cosines_[row] - cosines_[row + 1]) / (2 * picture_.width);
        Distribution& columns = columns_.emplace_back();
        for (int column = 0; column < picture_.width; ++column) {
            columns.add(picture_.at(column, row).as<double>().sum());
            mean_ += picture_.at(column, row) * share;
        }
        rows_.add(columns.total() * share);
    }
}

Environment::Look Environment::at(int column, int row, const Vec3& direction) const {
    const Rgb value = picture_.at(column, row).as<double>();
    return {direction, value, value.sum() > 0 ? value.sum() / (4 * pi * rows_.total()) : 0};
}

Environment::Look Environment::toward(const Vec3& direction) const {
    if (picture_.pixels.size() == 1) return at(0, 0, direction);
    const auto [x, y] = longitude_latitude(axes_.to_local(direction));
    return at(std::min(static_cast<int>(x * picture_.width), picture_.width - 1),
              std::min(static_cast<int>(y * picture_.height), picture_.height - 1), direction);
}

Environment::Look Environment::sample(double u, double v) const {
    if (rows_.total() == 0) return at(0, 0, axes_.y);
    const auto row = rows_.pick(u);
    const auto column = columns_[row.index].pick(v);
    const double up = std::lerp(cosines_[row.index], cosines_[row.index + 1], row.remainder);
    const double sine = sqrt(max(0, 1 - up * up));
    const auto [x, y] =
        on_circle((static_cast<double>(column.index) + column.remainder) / picture_.width - 0.5);
    return at(static_cast<int>(column.index), static_cast<int>(row.index),
              axes_.to_world(Vec3{sine * y, up, -sine * x}));
}

}  // namespace coarea
