// Small, seeded renders that are discarded. They judge by variance and counted work, never by the
// clock, so a plan is the same in every run.
#pragma once

#include <coarea/kit/member_sum.hpp>

namespace coarea {

// For members with disjoint paths: each one's passes per pass of their sum.
std::vector<std::int64_t> share_out(const std::vector<Member>& members, const Scene& scene);

// For members with the same paths: the one with the least variance for its work.
std::size_t most_efficient(const std::vector<Member>& rivals, const Scene& scene);

}  // namespace coarea
