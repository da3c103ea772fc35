// JPEG and HDR through OpenImageIO, a band of rows at a time, so that none is copied whole.
#pragma once

#include <coarea/node.hpp>

#include <functional>
#include <memory>

namespace coarea {

struct ImageLayout {
    int width = 0, height = 0;
    std::vector<std::string> channels;
    Node attributes = Node::map();  // those that are text or one integer
};

// `row` holds the channels of row `y`, interleaved.
using RowReader = std::function<void(int y, const float* row)>;

class ImageReader {
public:
    // `format` is OpenImageIO's name for it.
    ImageReader(const char* format, const std::string& file);
    ~ImageReader();

    const ImageLayout& layout() const { return layout_; }
    void read(const RowReader& take) const;

private:
    struct Input;
    std::unique_ptr<Input> input_;
    ImageLayout layout_;
};

}  // namespace coarea
