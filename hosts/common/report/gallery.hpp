// The images of a page, as floats. Once they outgrow its budget, the largest are reduced.
#pragma once

#include <coarea/film.hpp>

namespace coarea {

class Gallery {
public:
    static constexpr std::size_t max_bytes = 32'000'000;  // before compression

    // Each returns the number by which the page knows the image.
    std::size_t add_radiance(const Image& image);
    std::size_t add_picture(const Image& image);  // display colours, kept to 8 bits
    std::size_t add_brightness(const std::vector<Image>& images);  // one plane for each

    // A list of {width, height, step, planes, coarse, data}. A stored value is the mean of step x
    // step pixels. `data` is base64 of zlib of the floats' bytes: all the lowest, then the next. A
    // coarse image has one byte for each value: 255 times its square root.
    Node json() const;

private:
    struct Entry {
        int width = 0, height = 0;  // before any reduction
        int step = 1;
        bool coarse = false;
        std::vector<std::vector<float>> planes;

        int columns() const { return (width + step - 1) / step; }
        int rows() const { return (height + step - 1) / step; }
        std::size_t pixels() const { return planes.front().size(); }
        std::size_t bytes() const { return (coarse ? 1 : 4) * planes.size() * pixels(); }
        void halve();
        std::string encoded() const;
    };
    std::size_t add(Entry entry);
    std::size_t add_colours(const Image& image, bool coarse);

    std::vector<Entry> entries_;
    std::size_t bytes_ = 0;
    std::size_t max_pixels_ = max_bytes;  // of one image
};

}  // namespace coarea
