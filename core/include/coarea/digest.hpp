#pragma once

#include <cstddef>
#include <string>

namespace coarea {

// The 128-bit XXH3 hash of some bytes, as 32 hexadecimal digits.
std::string digest(const void* bytes, std::size_t size);
inline std::string digest(const std::string& text) { return digest(text.data(), text.size()); }

}  // namespace coarea
