// sRGB codes as linear values.
#pragma once

#include <cmath>
#include <vector>

namespace coarea {

inline constexpr int last_srgb_code = 65535;  // 8-bit codes are among the 16-bit ones

inline std::vector<float> srgb_decodings() {
    std::vector<float> linear(last_srgb_code + 1);
    for (int code = 0; code <= last_srgb_code; ++code) {
        const double v = static_cast<double>(code) / last_srgb_code;
        linear[code] =
            static_cast<float>(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
    }
    return linear;
}

}  // namespace coarea
