// The way from a FAIL to its cause: the same comparison, on one kind of path at a time.
#pragma once

#include "common/experiment.hpp"

namespace coarea {

// `comparison` is an experiment with one ratio gate. Gives {classes: [...], orders: [...]}: two
// partitions of its transport, each with the worst part first.
Node split(const Node& comparison, const RunOptions& options, Registry& registry, Workers& workers);
std::string split_text(const Node& parts);

}  // namespace coarea
