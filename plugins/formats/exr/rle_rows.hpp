// The one kind of EXR that films are written as: float32 scanlines with run-length compression.
//
// This goes through OpenEXR's C interface, which moves such pixels several times as fast as its C++
// one. In version 3.1 it cannot read every compression, so it is not used for other files.
#pragma once

#include <coarea/image.hpp>
#include <coarea/node.hpp>

#include <map>

namespace coarea {

// By channel name, the channel's value in the first pixel of an Image.
template <class Value>
using Planes = std::map<std::string, Value*>;

// Reads whole `rows`, counted from the top of the data window, into images of that window's size.
void read_rle_rows(const std::string& file, const Planes<float>& planes, const Rect& rows);

// Each of the `attributes` is text or an integer.
void write_rle_rows(const std::string& file, const Planes<const float>& planes, int width,
                    int height, const Node& attributes);

}  // namespace coarea
