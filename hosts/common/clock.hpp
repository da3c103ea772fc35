#pragma once

#include <chrono>

namespace coarea {

// Seconds on a steady clock with an arbitrary origin.
inline double now() {
    using namespace std::chrono;
    return duration<double>(steady_clock::now().time_since_epoch()).count();
}

}  // namespace coarea
