#include "common/merge.hpp"

#include "common/files.hpp"

namespace coarea {

Film merge_films(Registry& registry, const std::vector<std::string>& files,
                 const std::vector<Region>& /*regions*/) {
    if (files.size() != 1) throw Error("a film is read from exactly one file");
    return read_film(registry, files.front());
}

}  // namespace coarea
