// Reads the files that a scene names, through format plugins, and remembers what each held.
#pragma once

#include <coarea/format.hpp>
#include <coarea/registry.hpp>

namespace coarea {

// Each reader takes the map that has the key `file`, and records the full path in `resolved`.
class SceneFiles {
public:
    explicit SceneFiles(Registry* formats) : formats_(formats) {}

    Triangles mesh(const Node& yaml, Node& resolved);
    Image picture(const Node& yaml, Node& resolved, Range range);
    std::shared_ptr<const Grid> grid(const Node& yaml, Node& resolved);

    // A resolved scene, less what does not change its integral, and with hashes for files.
    Node identify(const Node& resolved) const;

private:
    template <class Read>
    auto load(const Node& yaml, Node& resolved, const Read& read);

    Registry* formats_;
    std::map<std::string, std::string> digests_;  // by path and grid name
};

}  // namespace coarea
