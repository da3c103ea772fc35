// Reading and writing files, with errors that name them. A file is written whole or not at all.
#pragma once

#include <coarea/format.hpp>
#include <coarea/registry.hpp>

#include "common/draft.hpp"

namespace coarea {

// With `mean`, the film may come without its groups and layers, and then much sooner.
enum class Images : std::uint8_t { all, mean };
Film read_film(Registry& registry, const std::string& file, Images needed = Images::all);

// A film file to come. Making one checks all that can be checked, so do it before rendering.
class FilmOutput {
public:
    // `settings` are the format plugin's parameters.
    FilmOutput(Registry& registry, std::string file, Node settings = Node::map());
    // An EXR can carry a render's exact sums after its pixels. `sums` is a file that holds them.
    bool can_hold_sums() const { return format_->name() == "exr"; }
    void write(const Film& film, const std::string& sums = "") const;
    double seconds_per_pixel() const { return format_->seconds_per_pixel(); }
    const std::string& file() const { return file_; }

private:
    std::string file_;
    std::unique_ptr<Format> format_;
};

// A PNG of colours that are already meant for display, such as a map.
void write_picture(Registry& registry, const Image& picture, const std::string& file);
void write_text(const std::string& text, const std::string& file);
void make_folder(const std::string& folder);
// A user's name for something, as one file's name: never a path, hidden, or too long.
std::string file_name(const std::string& name);

// The files that a shell pattern matches, sorted. No match is an error.
std::vector<std::string> matching_files(const Node& pattern);

}  // namespace coarea
