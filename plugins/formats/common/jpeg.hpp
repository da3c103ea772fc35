// JPEG, which has two extensions.
#pragma once

#include <coarea/format.hpp>

#include "common/picture.hpp"

namespace coarea {

class Jpeg final : public Format {
public:
    Image read_picture(const std::string& file) const override {
        return read_plain_picture("jpeg", file, Encoding::srgb);
    }
};

}  // namespace coarea
