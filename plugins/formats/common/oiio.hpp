// Image files through OpenImageIO, a band of rows at a time, so that no image is ever copied whole.
#pragma once

#include <coarea/image.hpp>
#include <coarea/node.hpp>

#include <functional>

namespace coarea {

struct ImageLayout {
    Rect data;  // the stored pixels, relative to the picture's top left corner
    std::vector<std::string> channels;
    Node attributes = Node::map();  // those that are text or one integer
};

// In each, `row` holds the channels of row `y`, interleaved.
using RowReader = std::function<void(int y, const float* row)>;
template <class Value>
using RowWriter = std::function<void(int y, Value* row)>;

// `format` is OpenImageIO's name for it. Value is float or std::uint8_t.
template <class Value>
void write_image(const char* format, const std::string& file, const ImageLayout& layout,
                 const RowWriter<Value>& fill);

class ImageReader {
public:
    ImageReader(const char* format, const std::string& file);
    ~ImageReader();

    const Rect& picture() const { return picture_; }  // EXR's display window, moved to 0, 0
    const ImageLayout& layout() const { return layout_; }
    void read(const RowReader& take) const;

private:
    struct Input;
    std::unique_ptr<Input> input_;
    Rect picture_;
    ImageLayout layout_;
};

}  // namespace coarea
