#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace coarea {

// The host's threads.
class Workers {
public:
    explicit Workers(int threads);  // 0 for one per processor
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    int threads() const { return threads_; }
    // Calls `work` on 0 to count - 1, in any order. The first exception stops the rest.
    void run(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    struct Pool;
    int threads_;
    std::unique_ptr<Pool> pool_;
};

}  // namespace coarea
