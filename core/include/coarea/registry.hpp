// Finds plugins by name, and loads each when it is first asked for.
#pragma once

#include <coarea/plugin.hpp>

#include <map>

namespace coarea {

// Turns NAME, NAME:key=value,key=value or a map with a `type` into the last of these forms.
Node plugin_settings(const Node& written);

class Registry {
public:
    // A plugin is NAME.so in one of these folders, or in its integrators/, gates/ or formats/.
    explicit Registry(const std::vector<std::string>& folders);
    // The plugins installed beside this program, and those on COAREA_PLUGIN_PATH.
    static Registry standard();

    // Kind is Integrator, Gate or Format.
    template <class Kind>
    std::unique_ptr<Kind> make(const Node& written) {
        return std::unique_ptr<Kind>(static_cast<Kind*>(create(Kind::kind, written).release()));
    }

    // A plugin with its default values, not yet configured: enough to describe it.
    std::unique_ptr<Plugin> blank(const Node& name, const std::string& kind = "");
    std::vector<std::string> names(const std::string& kind = "");
    std::string kind_of(const std::string& name);
    bool has(const std::string& name) const { return libraries_.contains(name); }

private:
    struct Library {
        std::string file;
        std::string kind;  // empty until it is known from the folder or the entry
        std::string build = "portable";
        const PluginEntry* entry = nullptr;
    };

    void scan(const std::string& folder, const std::string& kind);
    const Library& load(const std::string& name);
    std::unique_ptr<Plugin> create(const std::string& kind, const Node& written);

    std::map<std::string, Library> libraries_;
};

}  // namespace coarea
