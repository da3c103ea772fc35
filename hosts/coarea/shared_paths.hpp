// The paths that several integrators all cover, as an expression that each will accept.
#pragma once

#include <coarea/scene/coverage.hpp>

namespace coarea {

// An expression for exactly these paths of the scene: `likely` if it is one, as it reads better.
// Throws if they have none.
std::string expression_for(const PathSet& paths, const Scene& scene, const std::string& likely);

// Within `transport`. Throws an Error that says why, if they can render none of it together.
std::string shared_paths(const std::vector<const Integrator*>& integrators, const Scene& scene,
                         const std::string& transport, Registry& registry);

}  // namespace coarea
