#pragma once

#include <coarea/image.hpp>

#include <cstddef>
#include <string>

namespace coarea {

// The 128-bit XXH3 hash of some bytes, as 32 hexadecimal digits.
std::string digest(const void* bytes, std::size_t size);
inline std::string digest(const std::string& text) { return digest(text.data(), text.size()); }
inline std::string digest(const Image& image) {
    return digest(image.pixels.data(), image.pixels.size() * sizeof(Rgbf));
}

}  // namespace coarea
