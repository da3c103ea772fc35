#pragma once

#include <coarea/scene/shapes.hpp>

#include <span>

#include "heap.hpp"

namespace coarea::megakernel {

struct Leaf {
    Box bounds;
    int primitive;  // its address
};

struct Nodes {
    int first, end;
};

// Adds a bounding volume hierarchy to the heap for each set of leaves.
std::vector<Nodes> add_hierarchies(Heap& heap, const std::vector<std::span<const Leaf>>& sets);

}  // namespace coarea::megakernel
