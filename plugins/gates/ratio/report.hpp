// Puts a comparison into words and figures.
#pragma once

#include "areas.hpp"

namespace coarea {

// The ratios and their 99% intervals, the worst tile, and each region.
void report_ratios(const Comparison& comparison, const Judge& judge, Outcome& outcome);

// The other statistics, each side's efficiency and tail, what they share, and the ratio map.
void report_films(const Film& of, const Film& over, Outcome& outcome);

// What the film is called in a report: its integrator, if it says.
std::string label(const Film& film, const std::string& otherwise);

}  // namespace coarea
