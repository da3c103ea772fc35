// Pictures whose channels are grey or R, G, B, and then perhaps an alpha, which is ignored.
#pragma once

#include <coarea/image.hpp>

#include <string>

namespace coarea {

enum class Encoding : std::uint8_t { linear, srgb };

// `format` is OpenImageIO's name for it.
Image read_plain_picture(const char* format, const std::string& file, Encoding encoding);

}  // namespace coarea
