#include "reader.hpp"

#include <coarea/limits.hpp>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStringAttribute.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "rle_rows.hpp"

namespace coarea {
namespace {

constexpr int band_rows = 256;  // a multiple of the rows that any compression packs together

// As read_rle_rows, for any file.
void read_any_rows(const std::string& file, const Planes<float>& planes, const Rect& rows) {
    Imf::MultiPartInputFile input(file.c_str(), 0);
    Imf::InputPart part(input, 0);
    const Imath::Box2i window = part.header().dataWindow();
    if (window.size().x + 1 != rows.width) throw Error("it changed while it was read");
    Imf::FrameBuffer buffer;
    for (const auto& [name, plane] : planes) {
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, plane, window, sizeof(Rgbf)));
    }
    part.setFrameBuffer(buffer);
    part.readPixels(window.min.y + rows.y, window.min.y + rows.y + rows.height - 1);
}

void read_last_row(const std::string& file) {
    Imf::MultiPartInputFile input(file.c_str(), 0);
    Imf::InputPart part(input, 0);
    const Imath::Box2i window = part.header().dataWindow();
    const Imath::Box2i last({window.min.x, window.max.y}, window.max);
    std::vector<float> row(last.size().x + 1);
    Imf::FrameBuffer buffer;
    buffer.insert("R", Imf::Slice::Make(Imf::FLOAT, row.data(), last));  // which need not exist
    part.setFrameBuffer(buffer);
    part.readPixels(last.max.y);
}

auto blaming_file(const char* fault, const auto& read) {
    try {
        return read();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw Error("{}: {}", fault, error.what());
    }
}

// The library holds a window's corners within 2^30 of the origin, so no difference overflows.
Rect window_at(const Imath::Box2i& window, const Imath::V2i& origin) {
    const Imath::V2i corner = window.min - origin, size = window.size() + Imath::V2i(1);
    limits::require_picture(size.x, size.y);
    return {corner.x, corner.y, size.x, size.y};
}

// Takes an image of the data window to the picture.
Image placed(Image stored, const Rect& data, const Rect& picture) {
    if (data == picture) return stored;
    Image image = Image::black(picture.width, picture.height);
    const Rect shown = data.overlap(picture);
    for (int y = shown.y; shown.width > 0 && y < shown.y + shown.height; ++y) {
        std::copy_n(&stored.at(shown.x - data.x, y - data.y), shown.width, &image.at(shown.x, y));
    }
    return image;
}

}  // namespace

ExrReader::ExrReader(std::string file) : file_(std::move(file)) {
    const Imf::Header header = blaming_file("truncated, damaged or of another format", [this] {
        const Imf::MultiPartInputFile input(file_.c_str(), 0);
        has_rle_rows_ = input.parts() == 1 && input.partComplete(0);
        return input.header(0);
    });
    if (Imf::isDeepData(header.type())) {
        throw Error("it is a deep image, with several samples in a pixel; flatten it");
    }
    data_ = window_at(header.dataWindow(), header.displayWindow().min);
    picture_ = window_at(header.displayWindow(), header.displayWindow().min);

    has_rle_rows_ &=
        header.type() == Imf::SCANLINEIMAGE && header.compression() == Imf::RLE_COMPRESSION;
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
        channels_.emplace_back(each.name());
        const Imf::Channel& channel = each.channel();
        units_.push_back(channel.type == Imf::UINT ? 0x1p-32F : 1);
        has_rle_rows_ &=
            channel.type == Imf::FLOAT && channel.xSampling == 1 && channel.ySampling == 1;
    }
    for (auto each = header.begin(); each != header.end(); ++each) {
        if (const auto* number = header.findTypedAttribute<Imf::IntAttribute>(each.name())) {
            attributes_.set(each.name(), number->value());
        }
        if (const auto* text = header.findTypedAttribute<Imf::StringAttribute>(each.name())) {
            attributes_.set(each.name(), text->value());
        }
    }
    // Whole images are allocated, so a large one must first show that it has pixels.
    if (constexpr std::int64_t large = 1 << 24; data_.area() > large) {
        blaming_file("truncated or damaged", [this] { read_last_row(file_); });
    }
}

void ExrReader::read(const std::vector<std::pair<ChannelTriple, Image*>>& images) const {
    // Fresh memory takes as long as the reading does, so that is shared out too.
    tbb::parallel_for_each(images, [this](const auto& each) {
        *each.second = Image::black(data_.width, data_.height);
    });
    Planes<float> planes;
    for (const auto& [at, image] : images) {
        Rgbf& first = image->pixels.front();
        planes.try_emplace(channels_[at[0]], &first.r);
        planes.try_emplace(channels_[at[1]], &first.g);
        planes.try_emplace(channels_[at[2]], &first.b);
    }
    blaming_file("truncated or damaged", [&] {
        tbb::parallel_for(0, data_.height, band_rows, [&](int first) {
            const Rect rows{0, first, data_.width, std::min(band_rows, data_.height - first)};
            (has_rle_rows_ ? read_rle_rows : read_any_rows)(file_, planes, rows);
        });
    });
    for (const auto& [at, image] : images) {
        if (at[0] == at[1]) {
            for (Rgbf& pixel : image->pixels) pixel = Rgbf::grey(pixel.r);
        }
        if (const Rgbf unit{units_[at[0]], units_[at[1]], units_[at[2]]}; unit.sum() != 3) {
            for (Rgbf& pixel : image->pixels) pixel = pixel * unit;
        }
        *image = placed(std::move(*image), data_, picture_);
    }
}

}  // namespace coarea
