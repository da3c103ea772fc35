// Lets `coarea check` meet single sheets with rays of its own. Every SheetJob is one. It has no
// lanes, so the caller need not be built for the plugin's instruction set.
#pragma once

#include <coarea/vector.hpp>

#include <cstdint>
#include <vector>

namespace coarea {

struct ProbedCrossing {
    std::size_t sheet;  // among those of the draw
    double distance;    // along the ray
    double jacobian;
    double facing;  // what the sheet gives as the cosine between its normal and the ray
};

class SheetProbe {
public:
    virtual ~SheetProbe() = default;
    // Where the whole line through `origin` crosses the sheets of one draw. Nothing blocks it.
    virtual std::vector<ProbedCrossing> probe(std::int64_t number, const Vec3& origin,
                                              const Vec3& direction) const = 0;
};

}  // namespace coarea
