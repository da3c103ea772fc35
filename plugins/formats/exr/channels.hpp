// Which channels of an EXR hold an image.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace coarea {

using ChannelTriple = std::array<std::size_t, 3>;  // the positions of R, G and B

// PREFIX + R, G and B. Throws if one is missing.
ChannelTriple named_channels(const std::vector<std::string>& channels, const std::string& prefix);

// The picture in any renderer's file: R, G, B; or its only or main colour layer; or grey.
ChannelTriple picture_channels(const std::vector<std::string>& channels);

}  // namespace coarea
