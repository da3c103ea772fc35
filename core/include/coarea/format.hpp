// A kind of file: a film, a picture, a mesh or a volume. The plugin is named after the file
// extension, and overrides what its files can hold.
#pragma once

#include <coarea/assets.hpp>
#include <coarea/film.hpp>
#include <coarea/plugin.hpp>

namespace coarea {

class Format : public Plugin {
public:
    static constexpr const char* kind = "format";

    // Errors need not name the file: the caller adds it. The host makes writing all-or-nothing.
    virtual Film read(const std::string& /*file*/) const { refuse("a film"); }
    virtual void write(const Film& /*film*/, const std::string& /*file*/) const {
        refuse("a film");
    }
    virtual bool writes_films() const { return false; }
    // Nominal, to write a film. --time leaves room for it.
    virtual double seconds_per_pixel() const { return 1e-8; }

    // Linear RGB, for a texture or an environment.
    virtual Image read_picture(const std::string& /*file*/) const { refuse("a picture"); }
    virtual Triangles read_mesh(const std::string& /*file*/) const { refuse("a mesh"); }
    // With an empty name: the file's only grid, or else the one called "density".
    virtual std::unique_ptr<Grid> read_grid(const std::string& /*file*/,
                                            const std::string& /*name*/) const {
        refuse("a grid");
    }

private:
    [[noreturn]] void refuse(const char* what) const {
        throw Error("a .{} file does not hold {}", name(), what);
    }
};

}  // namespace coarea
