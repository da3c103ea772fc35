#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea {

// A superset of the paths that carry light in the scene, tight enough to judge coverage on.
PathSet possible_paths(const Scene& scene, const std::shared_ptr<const Alphabet>& alphabet);

}  // namespace coarea
