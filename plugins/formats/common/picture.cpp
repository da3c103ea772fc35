#include "common/picture.hpp"

#include "common/oiio.hpp"

namespace coarea {
namespace {

constexpr int last_code = 65535;  // 8-bit codes are among the 16-bit ones

std::vector<float> srgb_decodings() {
    std::vector<float> linear(last_code + 1);
    for (int code = 0; code <= last_code; ++code) {
        const double v = static_cast<double>(code) / last_code;
        linear[code] =
            static_cast<float>(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
    }
    return linear;
}

}  // namespace

Image read_plain_picture(const char* format, const std::string& file, Encoding encoding) {
    const ImageReader reader(format, file);
    if (encoding == Encoding::linear &&
        reader.layout().attributes.get("Orientation", 1).integer() != 1) {
        throw Error("its rows are not in the order -Y +X; save it again");
    }
    const int width = reader.layout().width;
    const std::size_t stride = reader.layout().channels.size();
    const auto table = encoding == Encoding::srgb ? srgb_decodings() : std::vector<float>();
    const auto decode = [&](float v) {
        return table.empty() ? v : table[std::lrint(v * last_code)];
    };
    Image picture = Image::black(width, reader.layout().height);
    reader.read([&](int y, const float* row) {
        for (int x = 0; x < width; ++x, row += stride) {
            picture.at(x, y) = stride < 3 ? Rgbf::grey(decode(row[0]))
                                          : Rgbf{decode(row[0]), decode(row[1]), decode(row[2])};
        }
    });
    return picture;
}

}  // namespace coarea
