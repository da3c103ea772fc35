// PNG files through libpng. Most commands write one, and OpenImageIO takes 0.2 s and 130 MB to
// load.
#pragma once

#include <coarea/image.hpp>

#include <functional>
#include <string>

namespace coarea {

// Decoded from sRGB, whatever the file says of its colours. Alpha is ignored.
Image read_png(const std::string& file);

// `fill` gives row `y` as 8-bit sRGB codes for R, G and B.
void write_png(const std::string& file, int width, int height,
               const std::function<void(int y, std::uint8_t* row)>& fill);

}  // namespace coarea
