// For the tests, through LD_PRELOAD: a Vulkan that fails on request. FAILING_VULKAN is a
// function's name, the call to fail (from 0) and the VkResult to give, as in "vkQueueSubmit 3 -4".
// With a result of 0, the call is dropped and reports success.
#include <dlfcn.h>
#include <vulkan/vulkan.h>

#include <cstdlib>
#include <sstream>
#include <string>

namespace {

template <auto function>
auto real(const char* name) {
    return reinterpret_cast<decltype(function)>(dlsym(dlopen("libvulkan.so.1", RTLD_NOW), name));
}

template <auto function, class... Arguments>
VkResult call(const char* name, Arguments... arguments) {
    static int calls = 0;
    const char* request = std::getenv("FAILING_VULKAN");
    std::istringstream words(request ? request : "");
    std::string failing;
    int when = 0, result = 0;
    words >> failing >> when >> result;
    if (failing == name && calls++ == when) return static_cast<VkResult>(result);
    return real<function>(name)(arguments...);
}

}  // namespace

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
    return call<vkAllocateMemory>(__func__, device, info, allocator, memory);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* work, VkFence fence) {
    return call<vkQueueSubmit>(__func__, queue, count, work, fence);
}

// A lost device has stopped working, so the real one is waited for in any case.
VkResult vkQueueWaitIdle(VkQueue queue) {
    real<vkQueueWaitIdle>(__func__)(queue);
    return call<vkQueueWaitIdle>(__func__, queue);
}
