#include "kernel.hpp"

#include <utility>

namespace coarea::megakernel {
namespace {

const std::uint32_t spirv[] = {
#include "megakernel.spv.inc"
};

}  // namespace

// A GPU needs many runs to be busy, and a CPU few to end a dispatch soon.
Kernel::Kernel(const Node& device, const Packed& scene)
    : device_(device), capacity_(device_.is_cpu() ? 1 << 13 : 1 << 19) {
    bind(scene);
    compile(scene.variant);
    // Lavapipe compiles on the first dispatch, which would spoil the host's measure of a pass.
    dispatch({});
}

void Kernel::bind(const Packed& scene) {
    const std::vector<Texel>& texels = scene.heap.texels();
    const std::size_t most =
        std::min<std::size_t>(device_.properties().limits.maxTexelBufferElements, no_glass_address);
    if (texels.size() > most) {
        throw Error("megakernel: the scene takes {} MiB, and a texel buffer of {} holds {} MiB",
                    texels.size() * sizeof(Texel) >> 20, device_.properties().deviceName,
                    most * sizeof(Texel) >> 20);
    }
    const Buffer heap = device_.private_buffer(
        texels.size() * sizeof(Texel), VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, texels.data());
    VkBufferView view = device_.make(vkCreateBufferView, vkDestroyBufferView,
                                     {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = heap.handle,
                                      .format = VK_FORMAT_R32G32B32A32_SINT,
                                      .range = VK_WHOLE_SIZE});
    const VkBufferUsageFlags storage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const VkDeviceSize runs = capacity_;
    queue_ = device_.shared_buffer(sizeof(Order) + runs * sizeof(int), storage);
    results_ = device_.shared_buffer(runs * sizeof(Result), storage);

    constexpr std::uint32_t count = 5;
    const std::array<std::pair<VkDescriptorType, Buffer>, count> resources{
        {{VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, heap},
         {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
          device_.private_buffer(sizeof(Header), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                 &scene.header)},
         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, queue_},
         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
          device_.private_buffer(runs * run_bytes, storage, nullptr)},
         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, results_}}};
    std::array<VkDescriptorSetLayoutBinding, count> bindings{};
    std::array<VkDescriptorPoolSize, count> sizes{};
    for (std::uint32_t i = 0; i < count; ++i) {
        bindings[i] = {i, resources[i].first, 1, VK_SHADER_STAGE_COMPUTE_BIT};
        sizes[i] = {resources[i].first, 1};
    }
    VkDescriptorSetLayout set_layout = device_.make(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()});
    VkDescriptorPool pool = device_.make(
        vkCreateDescriptorPool, vkDestroyDescriptorPool,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, count, sizes.data()});
    const VkDescriptorSetAllocateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                          pool, 1, &set_layout};
    device_.check(vkAllocateDescriptorSets(device_.handle(), &set, &set_), "setting up");
    for (std::uint32_t i = 0; i < count; ++i) {
        const VkDescriptorBufferInfo whole{resources[i].second.handle, 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set_,
                                         .dstBinding = i,
                                         .descriptorCount = 1,
                                         .descriptorType = resources[i].first,
                                         .pBufferInfo = &whole,
                                         .pTexelBufferView = &view};
        vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    }
    layout_ =
        device_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                     {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout});
}

void Kernel::compile(const Variant& variant) {
    std::array<VkSpecializationMapEntry, sizeof(Variant) / sizeof(int)> entries{};
    for (std::uint32_t i = 0; i < entries.size(); ++i) {
        entries[i] = {i, static_cast<std::uint32_t>(i * sizeof(int)), sizeof(int)};
    }
    const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof(Variant), &variant};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = device_.make(vkCreateShaderModule, vkDestroyShaderModule,
                                         {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                          sizeof(spirv), spirv}),
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = layout_};
    device_.check(
        vkCreateComputePipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
        "compiling the shader");
    device_.own(pipeline_, vkDestroyPipeline);
}

void Kernel::dispatch(const Order& order) {
    *static_cast<Order*>(queue_.data) = order;
    device_.run([&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0,
                                nullptr);
        vkCmdDispatch(commands, std::max((order.queued + group_size - 1) / group_size, 1), 1, 1);
    });
}

Kernel::Outcome Kernel::finish(Order order, int runs, int budget) {
    const std::span queue(static_cast<int*>(queue_.data) + sizeof(Order) / sizeof(int), runs);
    const std::span results(static_cast<Result*>(results_.data), runs);
    for (int run = 0; run < runs; ++run) {
        queue[run] = run | fresh_run;
        results[run].status = none;
    }
    order.queued = runs;
    order.budget = budget;
    Outcome outcome{results};
    const char* name = device_.properties().deviceName;
    while (order.queued > 0) {
        dispatch(order);
        ++outcome.dispatches;
        int left = 0, truncated = 0;
        for (const int entry : queue.first(order.queued)) {
            const int run = entry & ~fresh_run;
            switch (std::exchange(results[run].status, none)) {
                case run_finished: break;
                case run_paused: queue[left++] = run; break;
                case run_truncated:
                    queue[left++] = entry;
                    ++truncated;
                    break;
                default: throw Error("megakernel: {} reported as done work that it left out", name);
            }
        }
        order.queued = left;
        if (truncated == 0) continue;
        if (order.budget == 1) {
            throw Error(
                "megakernel: {} cuts a shader's loops short, and a single ray of this scene needs "
                "more turns than it allows. Use a GPU, or the integrator walk.",
                name);
        }
        outcome.truncations += truncated;
        order.budget = std::max(order.budget / 8, 1);
    }
    return outcome;
}

}  // namespace coarea::megakernel
