#include "common/film_cache.hpp"

#include <coarea/digest.hpp>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "common/files.hpp"

namespace coarea {
namespace {

namespace fs = std::filesystem;

std::string file_digest(const std::string& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string block(1 << 18, '\0'), digests;
    while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
        digests += digest(block.data(), stream.gcount());
    }
    if (!stream.eof()) throw Error("{}: cannot read it", file);
    return digest(digests);
}

// The code of a process does not change, though its files may be rebuilt while it runs. So each
// is hashed once, as early as can be.
const std::string& code_digest(const std::string& file) {
    static std::map<std::string, std::string> known;
    const auto found = known.find(file);
    return (found == known.end() ? known.emplace(file, file_digest(file)).first : found)->second;
}

bool is_plugin(const std::string& file) {
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    const bool has_entry = library && dlsym(library, "coarea_plugin");
    if (library) dlclose(library);
    return has_entry;
}

// The program, the core, and whatever they and the plugins link. Other films' plugins are left
// out, so that work on one estimator does not cost the reference that it is judged by.
Node loaded_libraries() {
    std::vector<std::string> files;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* all) {
            static_cast<std::vector<std::string>*>(all)->emplace_back(object->dlpi_name);
            return 0;
        },
        &files);
    Node libraries = Node::map({{"the program", code_digest("/proc/self/exe")}});
    for (const std::string& file : files) {
        if (!fs::is_regular_file(file) || is_plugin(file)) continue;
        // The image libraries alone are hundreds of megabytes: too much to hash in every run.
        const std::string name = fs::path(file).filename();
        libraries.set(name,
                      name.starts_with("libcoarea")
                          ? code_digest(file)
                          : fmt::format("{} bytes, written at {}", fs::file_size(file),
                                        fs::last_write_time(file).time_since_epoch().count()));
    }
    return libraries;
}

// Calls `visit` with each text of a tree.
void each_text(const Node& node, const std::function<void(const Node&)>& visit) {
    if (node.kind() == Node::Kind::text) visit(node);
    if (!node.is_list() && !node.is_map()) return;
    for (const Node& child : node.is_list() ? node.items() : node.entries())
        each_text(child, visit);
}

std::string machine() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    std::string id, processor;
    std::ifstream("/etc/machine-id") >> id;
    std::ifstream processors("/proc/cpuinfo");
    while (std::getline(processors, processor) && !processor.starts_with("model name")) {
    }
    return digest(join({name.data(), id, processor}));
}

}  // namespace

CachedFilm::CachedFilm(Place place, const Render& render, Registry& registry, const Node& size,
                       int threads)
    : place_(std::move(place)), registry_(registry) {
    Node plugins = Node::map(), files = Node::map();
    const auto add = [&plugins](const Plugin& plugin) {
        plugins.set("the plugin " + plugin.name(), code_digest(plugin.file()));
    };
    const auto add_format = [&](const fs::path& file) {
        add(*registry.blank(file.extension().string().substr(1)));
    };
    for (const Integrator* each : render.integrators()) {
        add(*each);
        // A plugin's parameter may name a table or a network of its own.
        each_text(each->settings(), [&files](const Node& text) {
            std::error_code not_a_name;
            if (text.key() != "type" && fs::is_regular_file(text.file(), not_a_name)) {
                files.set(text.file(), file_digest(text.file()));
            }
        });
    }
    each_text(render.scene().resolved(), [&](const Node& text) {
        if (text.key() == "file") add_format(text.text());
    });
    add_format(place_.film);

    // The scene's identity holds hashes of what was read from its files.
    const Node scene = Node::list({render.scene().resolved(), render.scene().identity()});
    Node all = Node::map({{"its settings", digest(to_json(Node::list({render.settings(), size})))},
                          {"the scene or a file that it names", digest(to_json(scene))},
                          {"a file that a parameter names", digest(to_json(files))}});
    for (const Node& plugin : plugins.entries()) all.set(plugin.key(), plugin);
    if (size.find("time")) {
        all.set("the machine", machine());
        all.set("the number of threads", std::to_string(threads));
    }
    causes_ = Node::map({{"inputs", all}, {"libraries", loaded_libraries()}});
}

std::vector<std::string> CachedFilm::changes(const Node& stored) const {
    std::vector<std::string> changed;
    for (const Node& now : causes_.at("inputs").entries()) {
        if (stored.at("inputs").get(now.key(), "").text() != now.text())
            changed.push_back(now.key());
    }
    // Each list has all that this film needs, and whatever else its run had loaded by then.
    for (const Node& now : causes_.at("libraries").entries()) {
        if (stored.at("libraries").get(now.key(), now).text() != now.text()) {
            changed.push_back(now.key());
        }
    }
    return changed;
}

std::optional<CachedFilm::Found> CachedFilm::load() const {
    if (!fs::exists(place_.record)) return std::nullopt;
    try {
        std::string text;
        std::getline(std::ifstream(place_.record), text, '\0');
        const Node record = parse_json(text, place_.record);
        const Node& stored = record.at("record");
        if (record.at("hash").text() != digest(to_json(stored))) {
            throw Error("{} is damaged", place_.record);
        }
        if (const auto changed = changes(stored); !changed.empty()) {
            say_anew(join(changed) + " changed");
            return std::nullopt;
        }
        if (file_digest(place_.film) != stored.at("film").text()) {
            throw Error("{} is not as it was written", place_.film);
        }
        Found found{read_film(registry_, place_.film), stored.at("work").number()};
        fmt::print(stderr, "{}: reused {}, with {} passes\n", place_.label, place_.film,
                   found.film.total_passes());
        return found;
    } catch (const Error& error) {
        say_anew(error.what());
        return std::nullopt;
    }
}

void CachedFilm::say_anew(const std::string& reason) const {
    fmt::print(stderr, "{}: rendered anew: {}\n", place_.label, reason);
}

void CachedFilm::store(const Film& film, double work) const {
    make_folder(fs::path(place_.record).parent_path());
    FilmOutput(registry_, place_.film).write(film);
    Node stored = causes_;
    stored.set("film", file_digest(place_.film));
    stored.set("work", fmt::format("{}", work));  // as text, which JSON gives back as it was
    const Node record = Node::map({{"record", stored}, {"hash", digest(to_json(stored))}});
    write_text(to_json(record, 2) + "\n", place_.record);
}

}  // namespace coarea
