// The images of a page, as floats. Once they outgrow its budget, the largest are reduced.
#pragma once

#include <coarea/film.hpp>

namespace coarea {

class Gallery {
public:
    static constexpr std::size_t max_values = 8'000'000;  // 32 MB before compression

    // Each returns the number by which the page knows the image.
    std::size_t add_radiance(const Image& image);
    std::size_t add_picture(const Image& image);  // display colours, kept to about 8 bits
    std::size_t add_brightness(const std::vector<Image>& images);  // one plane for each

    // A list of {width, height, step, planes, data}. A stored value is the mean of step x step
    // pixels. `data` is base64 of zlib of the floats' bytes: all the lowest, then the next.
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
        void halve();
        std::string encoded() const;
    };
    std::size_t add(Entry entry);
    std::size_t add_colours(const Image& image, bool coarse);

    std::vector<Entry> entries_;
    std::size_t values_ = 0;
    std::size_t max_pixels_ = max_values;  // of one image
};

}  // namespace coarea
