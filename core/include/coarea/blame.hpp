// Names the library behind an exception that comes out of a plugin's code.
#pragma once

#include <coarea/plugin.hpp>

namespace coarea {

// Call it while handling an exception. It throws an Error that names `file`, `call` and the cause.
// A shipped plugin's own refusals, and whatever already has a culprit, go on as they are.
[[noreturn]] void blame(const std::string& file, const char* call);

template <class Work>
auto call_plugin(const Plugin& plugin, const char* call, const Work& work) {
    try {
        return work();
    } catch (...) {
        blame(plugin.file(), call);
    }
}

}  // namespace coarea
