// The laws of laws.hpp, for a surface that may be rough and may be glass.
#pragma once

#include <coarea/scene/bsdf.hpp>

#include <functional>

namespace coarea::furnace {

// A surface whose normal is +z, as seen from a direction on either side.
using Sides = std::function<Bsdf(const Vec3&)>;

// That of the value over the index squared, which is what reciprocity keeps.
double asymmetry_of(const Sides& surface);
double greatest_albedo_of(const Sides& surface);
double fit_of(const Bsdf& bsdf);
// The greatest relative gap between what sample() states and what evaluate() gives there.
double misstatement_of(const Bsdf& bsdf);

}  // namespace coarea::furnace
