// The first part of any EXR.
#pragma once

#include <coarea/image.hpp>
#include <coarea/node.hpp>

#include "channels.hpp"

namespace coarea {

class ExrReader {
public:
    explicit ExrReader(std::string file);

    const Rect& picture() const { return picture_; }  // the display window, moved to 0, 0
    const std::vector<std::string>& channels() const { return channels_; }
    const Node& attributes() const { return attributes_; }  // those that are text or one integer

    // Makes each image the picture in its three channels. Pixels outside the data window are black,
    // and those outside the display window are dropped.
    void read(const std::vector<std::pair<ChannelTriple, Image*>>& images) const;

private:
    std::string file_;
    Rect picture_;
    Rect data_;  // the stored pixels, relative to the picture's top left corner
    std::vector<std::string> channels_;
    std::vector<float> units_;  // of each channel: integers run from 0 to 1
    Node attributes_ = Node::map();
    bool has_rle_rows_ = false;
};

}  // namespace coarea
