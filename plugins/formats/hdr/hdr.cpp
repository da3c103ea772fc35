// Radiance's RGBE: linear values with a shared exponent.
#include <coarea/format.hpp>

#include "common/picture.hpp"

namespace coarea {
namespace {

class Hdr final : public Format {
public:
    Image read_picture(const std::string& file) const override {
        return read_plain_picture("hdr", file, Encoding::linear);
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Hdr, "hdr", "Radiance HDR: a picture, for a texture or an environment.")
