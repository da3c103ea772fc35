// Pictures of relative error, all on one fixed logarithmic scale so that any two can be compared.
#pragma once

#include <coarea/image.hpp>
#include <coarea/node.hpp>

namespace coarea {

// Of each pixel, the root of the relative squared error that `coarea film error` averages.
Image error_map(const Image& film, const Image& reference);

Image error_scale();      // a labelled bar
Node error_scale_json();  // {low, high, colours}, with the colours linear and evenly spaced

}  // namespace coarea
