#include "common/files.hpp"

#include <coarea/digest.hpp>

#include <glob.h>
#include <unistd.h>

#include <filesystem>

#include "common/sums_file.hpp"

namespace coarea {
namespace {

namespace fs = std::filesystem;

// Only for messages, as it loads every format.
std::vector<std::string> film_extensions(Registry& registry) {
    std::vector<std::string> names = registry.names(Format::kind);
    std::erase_if(names, [&](const std::string& name) {
        return !static_cast<const Format&>(*registry.blank(name)).writes_films();
    });
    return names;
}

std::unique_ptr<Format> format_of(Registry& registry, const std::string& file, Node settings) {
    const std::string extension = fs::path(file).extension();
    if (extension.size() < 2) {
        throw Error("{}: the name needs an extension, one of: {}", file,
                    join(film_extensions(registry)));
    }
    const std::string name = lower_case(extension.substr(1));
    if (!registry.has(name) || registry.kind_of(name) != Format::kind) {
        throw Error("{}: unknown format \"{}\"{}", file, extension.substr(1),
                    suggest(name, film_extensions(registry)));
    }
    settings.set("type", name).locate({std::make_shared<std::string>(file)});
    return registry.make<Format>(settings);
}

}  // namespace

Film read_film(Registry& registry, const std::string& file, Images needed) {
    if (access(file.c_str(), R_OK) != 0)
        throw Error("{}: {}", file, std::generic_category().message(errno));
    if (fs::is_directory(file)) throw Error("{}: is a folder, not a film", file);
    if (fs::file_size(file) == 0) throw Error("{}: the file is empty", file);
    if (file.ends_with(checkpoint_extension)) {
        SumsFile saved = SumsFile::require(file);
        if (saved.ledger().schedule.passes() == 0) throw Error("{}: it holds no pass", file);
        return saved.ledger().develop(saved.load());
    }
    auto format = format_of(registry, file, Node::map());
    if (needed == Images::mean && format->name() == "exr") {
        format = format_of(registry, file, Node::map({{"mean_only", true}}));
    }
    try {
        return format->read(file);
    } catch (const std::exception& error) {
        throw Error("{}: {}", file, error.what());
    }
}

void make_folder(const std::string& folder) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure) throw Error("{}: cannot make this folder: {}", folder, failure.message());
}

std::string file_name(const std::string& name) {
    std::string escaped;
    for (const unsigned char c : name) {
        const bool special = c == '/' || c == '%' || c < ' ' || (c == '.' && escaped.empty());
        escaped += special ? fmt::format("%{:02X}", c) : std::string(1, c);
    }
    constexpr std::size_t longest = 200;  // of the usual 255 bytes, with room for an extension
    if (escaped.empty()) return "%";
    return escaped.size() > longest ? digest(name) : escaped;
}

FilmOutput::FilmOutput(Registry& registry, std::string file, Node settings)
    : file_(std::move(file)), format_(format_of(registry, file_, std::move(settings))) {
    if (!format_->writes_films()) {
        throw Error("{}: a film cannot be written as .{} (valid: {})", file_, format_->name(),
                    join(film_extensions(registry)));
    }
    require_writable(file_);
}

void FilmOutput::write(const Film& film, const std::string& sums) const {
    const Draft draft(file_);
    draft.fill([&](const std::string& file) {
        format_->write(film, file);
        if (!sums.empty()) append_to(file, [&](std::ostream& out) { copy_sums(out, sums); });
    });
    draft.replace_target(film.metadata.get("seconds", 0).number());
}

void write_picture(Registry& registry, const Image& picture, const std::string& file) {
    FilmOutput(registry, file, Node::map({{"tone", "none"}})).write({picture, {1}});
}

void write_text(const std::string& text, const std::string& file) {
    const Draft draft(file);
    draft.fill(
        [&](const std::string& own) { append_to(own, [&](std::ostream& out) { out << text; }); });
    draft.replace_target();
}

std::vector<std::string> matching_files(const Node& pattern) {
    const std::string path = pattern.file();
    if (fs::exists(path)) return {path};
    // Only what the user wrote is a pattern; the folder of their experiment is plain text.
    std::string escaped;
    for (const char c : path.substr(0, path.size() - pattern.text().size())) escaped += {'\\', c};
    glob_t found{};
    glob((escaped + pattern.text()).c_str(), 0, nullptr, &found);
    std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    if (files.empty()) pattern.fail("no file matches \"{}\"", path);
    return files;
}

}  // namespace coarea
