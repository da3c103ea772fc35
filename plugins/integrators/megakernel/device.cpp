#include "device.hpp"

#include <algorithm>
#include <cstring>

namespace coarea::megakernel {
namespace {

constexpr const char* no_device =
    "megakernel found no Vulkan 1.1 device. Install your GPU's Vulkan driver, or the package "
    "mesa-vulkan-drivers, whose lavapipe runs on the CPU.";

struct Candidate {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    std::uint32_t family;
};

int rank(const Candidate& candidate) {
    switch (candidate.properties.deviceType) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
        case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
        default: return 2;
    }
}

// The devices that can run the shader, best first.
std::vector<Candidate> candidates(VkInstance instance) {
    std::uint32_t count = 0;
    if (vkEnumeratePhysicalDevices(instance, &count, nullptr) < 0) return {};
    std::vector<VkPhysicalDevice> handles(count);
    if (vkEnumeratePhysicalDevices(instance, &count, handles.data()) < 0) return {};
    handles.resize(count);
    std::vector<Candidate> found;
    for (VkPhysicalDevice handle : handles) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(handle, &properties);
        vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
        std::vector<VkQueueFamilyProperties> families(count);
        vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
        const auto family = std::ranges::find_if(
            families, [](const auto& each) { return each.queueFlags & VK_QUEUE_COMPUTE_BIT; });
        if (properties.apiVersion < VK_API_VERSION_1_1 || family == families.end()) continue;
        found.push_back(
            {handle, properties, static_cast<std::uint32_t>(family - families.begin())});
    }
    std::ranges::sort(found, {}, [](const Candidate& each) {
        return std::pair(rank(each), each.properties.deviceID);
    });
    return found;
}

Candidate choose(const std::vector<Candidate>& all, const Node& wanted) {
    if (all.empty()) throw Error("{}", no_device);
    const std::string word = lower_case(wanted.text());
    std::vector<std::string> names;
    for (const Candidate& candidate : all) {
        const bool is_cpu = candidate.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        names.emplace_back(candidate.properties.deviceName);
        const bool matches = word == "gpu" || word == "cpu"
                                 ? is_cpu == (word == "cpu")
                                 : lower_case(names.back()).find(word) != std::string::npos;
        if (word == "auto" || matches) return candidate;
    }
    wanted.fail("no Vulkan device matches \"{}\"; give auto, gpu, cpu or a part of one of: {}",
                wanted.text(), join(names, "; "));
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags access) {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                 VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, access};
    vkCmdPipelineBarrier(commands,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                         stage, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace

Device::Device(const Node& wanted) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "coarea",
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw Error("{}", no_device);
    check(result, "starting");
    owned_.add([instance] { vkDestroyInstance(instance, nullptr); });

    const Candidate chosen = choose(candidates(instance), wanted);
    physical_ = chosen.handle;
    properties_ = chosen.properties;
    open(chosen.family);
}

void Device::open(std::uint32_t family) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    // Every device has this. A compiler may hoist a read out of the branch that guards it.
    const VkPhysicalDeviceFeatures features{.robustBufferAccess = VK_TRUE};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .pEnabledFeatures = &features};
    check(vkCreateDevice(physical_, &info, nullptr, &device_), "starting");
    owned_.add([device = device_] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device_, family, 0, &queue_);

    const VkCommandBufferAllocateInfo commands{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                            {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                             VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family}),
        .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device_, &commands, &commands_), "setting up");
}

void Device::check(VkResult result, std::string_view doing) const {
    if (result == VK_SUCCESS) return;
    const char* what = result == VK_ERROR_DEVICE_LOST            ? "was lost"
                       : result == VK_ERROR_OUT_OF_DEVICE_MEMORY ? "ran out of device memory"
                       : result == VK_ERROR_OUT_OF_HOST_MEMORY   ? "ran out of host memory"
                                                                 : "failed";
    throw Error("megakernel: {} {} while {} (VkResult {})", properties_.deviceName, what, doing,
                static_cast<int>(result));
}

Buffer Device::buffer(VkDeviceSize bytes, VkBufferUsageFlags usage, VkMemoryPropertyFlags needed,
                      VkMemoryPropertyFlags preferred) {
    Buffer made{
        make(vkCreateBuffer, vkDestroyBuffer,
             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage})};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, made.handle, &needs);
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical_, &offered);
    const auto first_with = [&](VkMemoryPropertyFlags flags) {
        std::uint32_t type = 0;
        while (type < offered.memoryTypeCount &&
               ((needs.memoryTypeBits >> type & 1) == 0 ||
                (offered.memoryTypes[type].propertyFlags & flags) != flags)) {
            ++type;
        }
        return type;
    };
    // Vulkan promises every buffer a type that is device-local, and one that is host-coherent.
    std::uint32_t type = first_with(needed | preferred);
    if (type == offered.memoryTypeCount) type = first_with(needed);

    const std::string doing = fmt::format("allocating {} bytes", needs.size);
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                    type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    check(vkAllocateMemory(device_, &info, nullptr, &memory), doing);
    own(memory, vkFreeMemory);
    check(vkBindBufferMemory(device_, made.handle, memory, 0), doing);
    if ((needed & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
        check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &made.data), doing);
    }
    return made;
}

Buffer Device::shared_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage) {
    return buffer(bytes, usage,
                  VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                  VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
}

Buffer Device::private_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage, const void* contents) {
    const Buffer made = buffer(bytes, usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                               VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0);
    if (!contents) return made;
    const std::size_t kept = owned_.count();
    const Buffer staging = shared_buffer(bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    std::memcpy(staging.data, contents, bytes);
    run([&](VkCommandBuffer commands) {
        const VkBufferCopy all{0, 0, bytes};
        vkCmdCopyBuffer(commands, staging.handle, made.handle, 1, &all);
    });
    owned_.release(kept);
    return made;
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) {
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands_, &begin), "recording work");
    record(commands_);
    barrier(commands_, VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            VK_ACCESS_HOST_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT |
                VK_ACCESS_SHADER_WRITE_BIT);
    check(vkEndCommandBuffer(commands_), "recording work");
    const VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_};
    check(vkQueueSubmit(queue_, 1, &work, VK_NULL_HANDLE), "submitting work");
    check(vkQueueWaitIdle(queue_), "working");
}

}  // namespace coarea::megakernel
