// A grid's density, placed in the scene, and null-collision tracking through it.
#pragma once

#include <coarea/assets.hpp>
#include <coarea/random.hpp>
#include <coarea/scene/shapes.hpp>

namespace coarea {

class Density {
public:
    Density(std::shared_ptr<const Grid> grid, const Affine& placement, double majorant_scale);

    double at(const Vec3& point) const { return grid_->density(to_voxel_.point(point)); }
    const Box& bounds() const { return bounds_; }  // zero outside
    const Grid& grid() const { return *grid_; }
    const Affine& to_voxel() const { return to_voxel_; }

    // Calls `visit(stretch, least, most)` for the cells along a ray that hold any density, in
    // order, for as long as it returns true.
    template <class Visit>
    void for_each_cell(const Ray& ray, Span<double> span, const Visit& visit) const;

    // An unbiased estimate of the transmittance, where the extinction at density 1 is `sigma_t`.
    Rgb transmittance(const Ray& ray, const Span<double>& span, const Rgb& sigma_t,
                      Sampler& sampler) const;

    // The first real collision of one channel, or infinity. `depth` is the optical depth, of the
    // majorant, to the next tentative one; it is used up. `likelihood` is multiplied by each
    // channel's density for the null collisions, over that channel's.
    double collide(const Ray& ray, const Span<double>& span, const Rgb& sigma_t, int channel,
                   double& depth, Rgb& likelihood, Sampler& sampler) const;

private:
    std::shared_ptr<const Grid> grid_;
    Affine to_voxel_;
    Box bounds_;
    double majorant_scale_;
};

template <class Visit>
void Density::for_each_cell(const Ray& ray, Span<double> span, const Visit& visit) const {
    const Grid& grid = *grid_;
    const auto& cells = grid.cells;
    const Vec3 origin = (to_voxel_.point(ray.origin) - grid.corner) * (1 / grid.cell_size);
    const Vec3 step = to_voxel_.vector(ray.direction) * (1 / grid.cell_size);
    span = Box{{}, Vector<int>{cells[0], cells[1], cells[2]}.as<double>()}.clip(origin, step, span);
    if (span.length() == 0 || grid.bounds.empty()) return;

    const std::array start{origin.x, origin.y, origin.z}, rate{step.x, step.y, step.z};
    std::array<int, 3> cell{};
    std::array<double, 3> next{}, stride{};  // to the next face on each axis, and between faces
    for (int a = 0; a < 3; ++a) {
        cell[a] = std::min(static_cast<int>(max(start[a] + rate[a] * span.near, 0)), cells[a] - 1);
        stride[a] = 1 / abs(rate[a]);
        next[a] = rate[a] == 0 ? infinity : (cell[a] + int{rate[a] > 0} - start[a]) / rate[a];
    }
    for (double near = span.near; near < span.far;) {
        const int a = next[0] < min(next[1], next[2]) ? 0 : next[1] < next[2] ? 1 : 2;
        const double far = max(near, min(next[a], span.far));
        const auto [least, most] = grid.bounds[(cell[2] * cells[1] + cell[1]) * cells[0] + cell[0]];
        if (most > 0 && !visit(Span<double>{near, far}, least, most * majorant_scale_)) return;
        near = far;
        next[a] += stride[a];
        cell[a] += rate[a] > 0 ? 1 : -1;
        if (cell[a] < 0 || cell[a] >= cells[a]) return;
    }
}

}  // namespace coarea
