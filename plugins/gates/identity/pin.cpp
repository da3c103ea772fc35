#include "pin.hpp"

#include <coarea/digest.hpp>

#include <filesystem>
#include <fstream>
#include <set>

namespace coarea {
namespace {

std::vector<std::string> differing(const Node& pin, const Node& other,
                                   std::initializer_list<const char*> keys) {
    std::vector<std::string> phrases;
    for (const char* key : keys) {
        const Node a = pin.get(key), b = other.get(key);
        if (a.is_null() || b.is_null() || a.text() == b.text()) continue;
        phrases.push_back(fmt::format("{} {} against {}", key, a.text(), b.text()));
    }
    return phrases;
}

}  // namespace

Node pin_of(const Film& film) {
    Node pin = Node::map({{"hash", digest(film.mean)}});
    for (const char* key : {"build", "seed", "passes", "replicas", "fingerprint"}) {
        pin.set(key, film.metadata.get(key));
    }
    std::set<std::string> sets;
    const Node by_plugin = film.metadata.get("instruction_sets");
    for (const Node& set : by_plugin.entries()) sets.insert(set.text());
    pin.set("instruction_set", sets.empty() ? Node() : join({sets.begin(), sets.end()}, "+"));
    return pin;
}

Node read_pin(const std::string& file) {
    Node pin = load_yaml(file);
    for (const char* key : {"hash", "build", "instruction_set"}) pin.at(key);
    return pin;
}

void write_pin(const Node& pin, const std::string& file) {
    const std::string partial = file + ".partial";
    std::ofstream stream(partial);
    stream << to_json(pin, 2) << '\n';
    stream.close();
    std::error_code failure(stream ? 0 : errno, std::generic_category());
    if (!failure) std::filesystem::rename(partial, file, failure);
    if (!failure) return;
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw Error("{}: cannot write this pin: {}", file, failure.message());
}

std::vector<std::string> differing_builds(const Node& pin, const Node& other) {
    return differing(pin, other, {"build", "instruction_set"});
}

std::vector<std::string> differing_settings(const Node& pin, const Node& other) {
    return differing(pin, other, {"seed", "passes", "replicas", "fingerprint"});
}

}  // namespace coarea
