// A batch whose units are the tiles of the film.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

inline constexpr int tile_size = 32;

// Tiles are fixed to the film and not to the window, so that a crop has the full film's samples.
class TileBatch : public Batch {
public:
    explicit TileBatch(const Rect& window)
        : window_(window),
          first_{window.x / tile_size, window.y / tile_size},
          columns_((window.x + window.width - 1) / tile_size - first_.x + 1),
          rows_((window.y + window.height - 1) / tile_size - first_.y + 1) {}

    std::size_t units() const final { return static_cast<std::size_t>(columns_) * rows_; }
    void render(std::size_t unit, Sink& sink) const final {
        const int column = first_.x + static_cast<int>(unit) % columns_;
        const int row = first_.y + static_cast<int>(unit) / columns_;
        render_tile(window_.overlap({column * tile_size, row * tile_size, tile_size, tile_size}),
                    sink);
    }

private:
    // `pixels` is the part of one tile that is wanted.
    virtual void render_tile(const Rect& pixels, Sink& sink) const = 0;

    Rect window_;
    Pixel first_;
    int columns_, rows_;
};

}  // namespace coarea
