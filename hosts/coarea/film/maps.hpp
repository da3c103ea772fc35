// Images that show one number per pixel.
#pragma once

#include <coarea/image.hpp>
#include <coarea/registry.hpp>

#include <functional>

namespace coarea {

void require_png(const std::string& file);

// A film file gets the values, which are numbered as pixels are. In a PNG, positive values are
// orange and negative ones blue, over the four decades below the largest; 0 is black.
void write_map(Registry& registry, const std::string& file, const Rect& frame,
               const std::function<double(std::size_t)>& value);

}  // namespace coarea
