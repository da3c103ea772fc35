#include "channels.hpp"

#include <coarea/error.hpp>

#include <algorithm>
#include <optional>

namespace coarea {
namespace {

using Names = std::vector<std::string>;

std::optional<ChannelTriple> find_triple(const Names& channels, const std::string& prefix,
                                         const std::array<const char*, 3>& endings) {
    ChannelTriple triple{};
    for (std::size_t c = 0; c < 3; ++c) {
        triple[c] = std::ranges::find(channels, prefix + endings[c]) - channels.begin();
        if (triple[c] == channels.size()) return std::nullopt;
    }
    return triple;
}

std::optional<ChannelTriple> find_colour(const Names& channels, const std::string& prefix) {
    if (const auto triple = find_triple(channels, prefix, {"R", "G", "B"})) return triple;
    if (const auto triple = find_triple(channels, prefix, {"r", "g", "b"})) return triple;
    return find_triple(channels, prefix, {"red", "green", "blue"});
}

bool is_main_layer(const std::string& prefix) {
    const std::string name = "." + lower_case(prefix);
    return std::ranges::any_of(
        std::array{".combined.", ".beauty.", ".color.", ".rgb.", ".rgba.", ".image."},
        [&](const char* ending) { return name.ends_with(ending); });
}

}  // namespace

ChannelTriple named_channels(const Names& channels, const std::string& prefix) {
    const auto triple = find_colour(channels, prefix);
    if (!triple) throw Error("the channels {}R, G and B are missing", prefix);
    return *triple;
}

ChannelTriple picture_channels(const Names& channels) {
    if (const auto triple = find_colour(channels, "")) return *triple;
    const auto has = [&](const char* name) { return std::ranges::count(channels, name) > 0; };
    if (has("Y") && !has("RY") && !has("X")) return *find_triple(channels, "", {"Y", "Y", "Y"});
    if (channels.size() == 1) return {0, 0, 0};

    Names layers;
    for (const std::string& channel : channels) {
        const std::string prefix = channel.substr(0, channel.rfind('.') + 1);
        if (find_colour(channels, prefix) && std::ranges::count(layers, prefix) == 0) {
            layers.push_back(prefix);
        }
    }
    if (layers.size() > 1) std::erase_if(layers, [](const auto& l) { return !is_main_layer(l); });
    if (layers.size() != 1) {
        throw Error("cannot tell which channels are the picture's R, G and B (it has: {})",
                    join(channels));
    }
    return named_channels(channels, layers.front());
}

}  // namespace coarea
