#include "common/picture.hpp"

#include "common/oiio.hpp"
#include "common/srgb.hpp"

namespace coarea {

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
        return table.empty() ? v : table[std::lrint(v * last_srgb_code)];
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
