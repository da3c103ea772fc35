// A kind of film file. The plugin is named after the file extension.
#pragma once

#include <coarea/film.hpp>
#include <coarea/plugin.hpp>

namespace coarea {

class Format : public Plugin {
public:
    static constexpr const char* kind = "format";

    // Errors need not name the file: the host adds it. It also makes writing all-or-nothing.
    virtual Film read(const std::string& file) const = 0;
    virtual void write(const Film& film, const std::string& file) const = 0;
    // Nominal, to write a film. --time leaves room for it.
    virtual double seconds_per_pixel() const { return 1e-8; }
};

}  // namespace coarea
