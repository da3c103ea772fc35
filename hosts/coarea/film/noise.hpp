// A film of one or more files, with the noise of each of its pixels.
#pragma once

#include <coarea/kit/measures.hpp>
#include <coarea/registry.hpp>

namespace coarea {

// The film comes without its groups.
NoisyFilm read_with_noise(Registry& registry, const std::vector<std::string>& files);

}  // namespace coarea
