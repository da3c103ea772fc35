// The shader, compiled for one scene on one device.
#pragma once

#include <span>

#include "device.hpp"
#include "pack.hpp"

namespace coarea::megakernel {

// These two are as in shader/megakernel.comp. The kernel fills in an order's last two members.
struct Order {
    std::uint64_t stream;
    int x, y, window_width, first_pixel;
    std::uint32_t first_pass;
    int passes, run_length, runs_per_pixel;
    int queued = 0, budget = 0;
};
struct Result {
    Rgbf sum;
    float largest;
    int status;
    std::uint32_t events;
    std::array<int, 2> padding;
};

class Kernel {
public:
    Kernel(const Node& device, const Packed& scene);

    const Device& device() const { return device_; }
    int capacity() const { return capacity_; }  // in runs

    struct Outcome {
        std::span<const Result> results;  // until the next call
        std::uint64_t dispatches = 0, truncations = 0;
    };
    // Dispatches until all the runs have finished. `budget` bounds each one's work in a dispatch.
    Outcome finish(Order order, int runs, int budget);

private:
    void bind(const Packed& scene);
    void compile(const Variant& variant);
    void dispatch(const Order& order);

    Device device_;
    int capacity_;
    Buffer queue_, results_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace coarea::megakernel
