// The spheres and quads that can be seen in each part of the film. Only those can hide a point
// there from the camera.
#pragma once

#include <coarea/kit/wide/surfaces.hpp>

namespace coarea::light {

class ShapeMap {
public:
    using Shortlist = WideSurfaces::Shortlist;

    explicit ShapeMap(const WideSurfaces& surfaces) {
        constexpr std::size_t least_shapes = 12;  // fewer are tested sooner than looked up
        const Camera& camera = surfaces.scene().camera();
        if (surfaces.shapes_in_lanes() < least_shapes || camera.aperture_radius > 0) return;
        per_pixel_ = side / static_cast<float>(std::max(camera.width, camera.height) + 1);
        cells_.resize(side * side);
        // The margin is for the lanes' rounding.
        const auto cell = [&](int place, int margin) {
            return std::clamp(static_cast<int>(static_cast<float>(place + margin) * per_pixel_), 0,
                              side - 1);
        };
        for (std::size_t i = 0; i < surfaces.shapes_in_lanes(); ++i) {
            const Rect image = camera.image_of(bounding_box(surfaces.shape_in_lanes(i)));
            for (int y = cell(image.y, -1); y <= cell(image.y + image.height, 1); ++y) {
                for (int x = cell(image.x, -1); x <= cell(image.x + image.width, 1); ++x)
                    cells_[y * side + x][i / 64] |= std::uint64_t{1} << i % 64;
            }
        }
    }

    bool exists() const { return !cells_.empty(); }

    // The `active` lanes must be in frame.
    Shortlist at(Lanes x, Lanes y, Mask active) const {
        const Lanes cell = floor(y * per_pixel_) * side + floor(x * per_pixel_);
        Shortlist all{};
        for_each_lane(active, [&](int i) {
            std::ranges::transform(all, cells_[whole(cell, i)], all.begin(), std::bit_or());
        });
        return all;
    }

private:
    static constexpr int side = 32;

    float per_pixel_ = 0;
    std::vector<Shortlist> cells_;
};

}  // namespace coarea::light
