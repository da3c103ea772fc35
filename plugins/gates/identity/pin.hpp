// What is remembered of a film, so that a later one can be held to its bytes.
#pragma once

#include <coarea/film.hpp>

namespace coarea {

// A map of the pixels' hash, the build and instruction set, and the settings that fix the samples.
Node pin_of(const Film& film);
Node read_pin(const std::string& file);
void write_pin(const Node& pin, const std::string& file);

// Each is a phrase, such as "seed 0 against 1". What a bare film does not record is left out.
std::vector<std::string> differing_builds(const Node& pin, const Node& other);
std::vector<std::string> differing_settings(const Node& pin, const Node& other);

}  // namespace coarea
