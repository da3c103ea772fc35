#include "common/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "common/clock.hpp"

namespace coarea {

Progress::Progress(std::string label, double deadline)
    : label_(std::move(label)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      start_(now()),
      deadline_(deadline),
      last_shown_(start_) {}

Progress::~Progress() {
    if (last_shown_ > start_) std::fputs("\r\033[K", stderr);
}

void Progress::show(double fraction) {
    if (!on_terminal_) return;
    const std::scoped_lock lock(mutex_);
    const double time = now();
    if (time - last_shown_ < 0.1) return;
    last_shown_ = time;
    const double elapsed = time - start_;
    fraction = std::clamp(std::max(fraction, elapsed / (deadline_ - start_)), 1e-9, 1.0);
    const long left = std::lround(elapsed / fraction - elapsed);
    constexpr int width = 30;
    fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%  {}:{:02} left\033[K", label_,
               std::string(static_cast<std::size_t>(fraction * width), '#'), width, 100 * fraction,
               left / 60, left % 60);
}

}  // namespace coarea
