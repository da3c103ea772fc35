// A Vulkan device with one compute queue. It owns all that is made on it.
#pragma once

#include <coarea/node.hpp>

#include <vulkan/vulkan.h>

#include <functional>

namespace coarea::megakernel {

struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    void* data = nullptr;  // if the host can see it
};

class Device {
public:
    // `wanted` is "auto", "gpu", "cpu" or a part of a device's name.
    explicit Device(const Node& wanted);

    VkDevice handle() const { return device_; }
    const VkPhysicalDeviceProperties& properties() const { return properties_; }
    bool is_cpu() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }

    // Throws an Error that says what failed, unless nothing did.
    void check(VkResult result, std::string_view doing) const;

    template <class Handle>
    using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);
    template <class Handle>
    Handle own(Handle object, Destroy<Handle> destroy) {
        owned_.add([device = device_, object, destroy] { destroy(device, object, nullptr); });
        return object;
    }
    template <class Info, class Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy<Handle> destroy, const std::type_identity_t<Info>& info) {
        Handle object{};
        check(create(device_, &info, nullptr, &object), "setting up");
        return own(object, destroy);
    }

    Buffer shared_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage);
    // Only the device sees it. It starts as a copy of `contents`, unless that is null.
    Buffer private_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage, const void* contents);

    // Records commands, runs them, and waits until the host can see what they wrote.
    void run(const std::function<void(VkCommandBuffer)>& record);

private:
    // Undoes things in reverse order, also when a constructor throws.
    class Owned {
    public:
        Owned() = default;
        Owned(const Owned&) = delete;
        Owned& operator=(const Owned&) = delete;
        ~Owned() { release(0); }
        void add(std::function<void()> undo) { undos_.push_back(std::move(undo)); }
        std::size_t count() const { return undos_.size(); }
        void release(std::size_t kept) {
            for (; undos_.size() > kept; undos_.pop_back()) undos_.back()();
        }

    private:
        std::vector<std::function<void()>> undos_;
    };

    void open(std::uint32_t family);
    Buffer buffer(VkDeviceSize bytes, VkBufferUsageFlags usage, VkMemoryPropertyFlags needed,
                  VkMemoryPropertyFlags preferred);

    Owned owned_;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties_{.deviceName = "Vulkan"};
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace coarea::megakernel
