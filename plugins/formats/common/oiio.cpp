// The only file that uses OpenImageIO.
#include "common/oiio.hpp"

#include <coarea/limits.hpp>

#include <OpenImageIO/imageio.h>

namespace coarea {
namespace {

constexpr int band_rows = 32;

}  // namespace

struct ImageReader::Input {
    std::unique_ptr<OIIO::ImageInput> file;
    OIIO::ImageSpec spec;
};

ImageReader::ImageReader(const char* format, const std::string& file)
    : input_(std::make_unique<Input>(Input{OIIO::ImageInput::create(format)})) {
    auto& [input, spec] = *input_;
    if (!input) throw Error("{}", OIIO::geterror());
    if (!input->open(file, spec)) {
        throw Error("truncated, damaged or of another format: {}", input->geterror());
    }
    limits::require_picture(spec.width, spec.height);
    // Callers allocate the whole picture, so a large one must first show that it has pixels.
    if (constexpr std::uint64_t large = 1 << 24; spec.image_pixels() > large) {
        std::vector<float> row(static_cast<std::size_t>(spec.width) * spec.nchannels);
        if (!input->read_scanline(spec.y, 0, row.data()) || input->has_error()) {
            throw Error("truncated or damaged: {}", input->geterror());
        }
    }
    layout_ = {spec.width, spec.height, spec.channelnames};
    for (const OIIO::ParamValue& attribute : spec.extra_attribs) {
        const std::string& name = attribute.name().string();
        if (attribute.type() == OIIO::TypeInt) layout_.attributes.set(name, attribute.get_int());
        if (attribute.type() == OIIO::TypeString) {
            layout_.attributes.set(name, attribute.get_string());
        }
    }
}

ImageReader::~ImageReader() = default;

void ImageReader::read(const RowReader& take) const {
    const auto& [input, spec] = *input_;
    const std::size_t row_size = layout_.channels.size() * spec.width;
    std::vector<float> band(row_size * band_rows);
    for (int top = 0; top < spec.height; top += band_rows) {
        const int bottom = std::min(top + band_rows, spec.height);
        const bool done = input->read_scanlines(0, 0, spec.y + top, spec.y + bottom, 0, 0,
                                                spec.nchannels, OIIO::TypeFloat, band.data());
        // A truncated JPEG is filled with grey, and only leaves a message.
        if (!done || input->has_error()) {
            throw Error("truncated or damaged: {}{}", input->geterror(),
                        done ? "; if it looks whole in a viewer, save it again as PNG" : "");
        }
        for (int y = top; y < bottom; ++y) take(y, &band[row_size * (y - top)]);
    }
}

}  // namespace coarea
