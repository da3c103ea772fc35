#include "common/report/gallery.hpp"

#include <zlib.h>

#include <bit>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace coarea {
namespace {

template <class Value>
std::vector<float> plane_of(const Image& image, Value value) {
    std::vector<float> plane(image.pixels.size());
    std::ranges::transform(image.pixels, plane.begin(), value);
    return plane;
}

}  // namespace

// Cells at the right and lower edges may cover fewer pixels, and weigh less.
void Gallery::Entry::halve() {
    const int old_columns = columns(), old_rows = rows(), old_step = step;
    step *= 2;
    const auto extent = [](int cell, int size, int whole) -> double {
        return std::min(size, whole - cell * size);
    };
    for (std::vector<float>& plane : planes) {
        std::vector<double> means(static_cast<std::size_t>(columns()) * rows());
        for (int y = 0; y < old_rows; ++y) {
            for (int x = 0; x < old_columns; ++x) {
                const double share = extent(x, old_step, width) / extent(x / 2, step, width) *
                                     extent(y, old_step, height) / extent(y / 2, step, height);
                means[y / 2 * columns() + x / 2] += share * plane[y * old_columns + x];
            }
        }
        plane = std::vector<float>(means.begin(), means.end());
    }
}

std::string Gallery::Entry::encoded() const {
    const std::size_t count = planes.size() * pixels();
    std::vector<Bytef> raw(bytes());
    std::size_t i = 0;
    for (const std::vector<float>& plane : planes) {
        for (const float value : plane) {
            const float level = value > 0 ? std::sqrt(std::min(value, 1.0F)) : 0;
            const auto bits = coarse ? static_cast<std::uint32_t>(std::lround(255 * level))
                                     : std::bit_cast<std::uint32_t>(value);
            for (std::size_t at = i++, shift = 0; at < raw.size(); at += count, shift += 8) {
                raw[at] = static_cast<Bytef>(bits >> shift);
            }
        }
    }
    uLongf size = compressBound(raw.size());
    std::vector<Bytef> packed(size);
    if (compress2(packed.data(), &size, raw.data(), raw.size(), Z_BEST_SPEED) != Z_OK) {
        throw std::bad_alloc();
    }
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<const Bytef*, 6, 8>>;
    return {Base64(packed.data()), Base64(packed.data() + size)};
}

std::size_t Gallery::add(Entry entry) {
    const auto fit = [this](Entry& each) {
        while (each.pixels() > max_pixels_) each.halve();
        bytes_ += each.bytes();
    };
    fit(entries_.emplace_back(std::move(entry)));
    while (bytes_ > max_bytes && max_pixels_ > 1) {
        // One limit for all, so that images of one size always share their step.
        const std::size_t largest =
            std::ranges::max_element(entries_, {}, &Entry::pixels)->pixels();
        max_pixels_ = std::max<std::size_t>(1, largest - 1);
        bytes_ = 0;
        std::ranges::for_each(entries_, fit);
    }
    return entries_.size() - 1;
}

std::size_t Gallery::add_colours(const Image& image, bool coarse) {
    return add({image.width,
                image.height,
                1,
                coarse,
                {plane_of(image, &Rgbf::r), plane_of(image, &Rgbf::g), plane_of(image, &Rgbf::b)}});
}

std::size_t Gallery::add_radiance(const Image& image) { return add_colours(image, false); }

std::size_t Gallery::add_picture(const Image& image) { return add_colours(image, true); }

std::size_t Gallery::add_brightness(const std::vector<Image>& images) {
    Entry entry{images.front().width, images.front().height};
    for (const Image& image : images) entry.planes.push_back(plane_of(image, &Rgbf::mean));
    return add(std::move(entry));
}

Node Gallery::json() const {
    Node list = Node::list();
    for (const Entry& entry : entries_) {
        list.push(Node::map({{"width", entry.width},
                             {"height", entry.height},
                             {"step", entry.step},
                             {"coarse", entry.coarse},
                             {"planes", entry.planes.size()}}))
            .set("data", entry.encoded());
    }
    return list;
}

}  // namespace coarea
