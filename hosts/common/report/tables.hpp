// Results, {verdict, gates, films}, in other programs' formats. Users' strings stay text in each.
#pragma once

#include <coarea/node.hpp>

namespace coarea {

std::string to_csv(const Node& results);
std::string to_latex(const Node& results);
std::string to_junit(const Node& results);

std::string value_text(const Node& value);  // a scalar as written, anything else as JSON
std::string sweep_text(const Node& sweep);  // "a=1, b=2"

}  // namespace coarea
