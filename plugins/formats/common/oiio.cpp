// The only file that uses OpenImageIO.
#include "common/oiio.hpp"

#include <coarea/limits.hpp>

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <fstream>

namespace coarea {
namespace {

constexpr int band_rows = 32;

// OpenImageIO loses the errors that occur while it closes a file, and the cause of the others.
// So it writes through this, which keeps the first failure.
class CheckedFile final : public OIIO::Filesystem::IOProxy {
public:
    explicit CheckedFile(const std::string& file)
        : IOProxy(file, Write), stream_(file, std::ios::binary) {
        note_failure();
    }

    const char* proxytype() const override { return "checked file"; }
    std::size_t write(const void* bytes, std::size_t size) override {
        stream_.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
        note_failure();
        m_pos += static_cast<std::int64_t>(size);
        return size;
    }
    bool seek(std::int64_t offset) override {
        stream_.seekp(offset);
        note_failure();
        return IOProxy::seek(offset);
    }

    void require_good() const {
        if (failure_) throw Error("{}", failure_.message());
    }
    void finish() {
        stream_.close();
        note_failure();
        require_good();
    }

private:
    void note_failure() {
        if (!stream_ && !failure_) failure_.assign(errno, std::generic_category());
    }

    std::ofstream stream_;
    std::error_code failure_;
};

OIIO::ImageSpec spec_of(const ImageLayout& layout) {
    OIIO::ImageSpec spec(layout.width, layout.height, static_cast<int>(layout.channels.size()),
                         OIIO::TypeUInt8);
    spec.channelnames = layout.channels;
    spec.alpha_channel = -1;
    for (const Node& attribute : layout.attributes.entries()) {
        if (attribute.kind() == Node::Kind::number) {
            spec.attribute(attribute.key(), static_cast<int>(attribute.integer()));
        } else {
            spec.attribute(attribute.key(), attribute.text());
        }
    }
    return spec;
}

}  // namespace

void write_image(const char* format, const std::string& file, const ImageLayout& layout,
                 const RowWriter& fill) {
    CheckedFile sink(file);
    const auto output = OIIO::ImageOutput::create(format);
    if (!output) throw Error("{}", OIIO::geterror());
    const auto require = [&](bool done) {
        sink.require_good();
        if (!done) throw Error("{}", output->geterror());
    };
    const OIIO::ImageSpec spec = spec_of(layout);
    require(output->set_ioproxy(&sink) && output->open(file, spec));

    const std::size_t row_size = layout.channels.size() * spec.width;
    std::vector<std::uint8_t> band(row_size * band_rows);
    for (int top = 0; top < spec.height; top += band_rows) {
        const int bottom = std::min(top + band_rows, spec.height);
        for (int y = top; y < bottom; ++y) fill(y, &band[row_size * (y - top)]);
        require(output->write_scanlines(top, bottom, 0, spec.format, band.data()));
    }
    require(output->close());
    sink.finish();
}

struct ImageReader::Input {
    std::unique_ptr<OIIO::ImageInput> file;
    OIIO::ImageSpec spec;
};

ImageReader::ImageReader(const char* format, const std::string& file)
    : input_(std::make_unique<Input>(Input{OIIO::ImageInput::create(format)})) {
    auto& [input, spec] = *input_;
    if (!input) throw Error("{}", OIIO::geterror());
    OIIO::ImageSpec wishes;
    wishes.attribute("oiio:UnassociatedAlpha", 1);  // or a PNG's colours are multiplied by it
    if (!input->open(file, spec, wishes)) {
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
