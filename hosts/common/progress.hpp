#pragma once

#include <mutex>
#include <string>

namespace coarea {

// A bar with the time left, on standard error if that is a terminal. It erases itself.
class Progress {
public:
    Progress(std::string label, double deadline);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    // The share of the passes that is done. The deadline counts too, if it is nearer.
    void show(double fraction);

private:
    std::string label_;
    bool on_terminal_;
    double start_, deadline_, last_shown_;
    std::mutex mutex_;
};

}  // namespace coarea
