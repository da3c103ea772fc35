// OpenEXR: the full film. R, G, B are the mean, "groupN.R"... the groups and "layer.NAME.R"... the
// extra images; the rest is in attributes named "coarea:". See docs/films.md. Any other EXR is
// read as a bare film.
#include <coarea/digest.hpp>
#include <coarea/format.hpp>

#include <cstdio>

#include "reader.hpp"
#include "replica_data.hpp"
#include "rle_rows.hpp"

namespace coarea {
namespace {

constexpr int format_version = 1;

// Each image of a film, with the prefix of its channels' names.
auto images_of(auto& film) {
    std::vector images{std::pair{std::string(), &film.mean}};
    for (std::size_t g = 0; g < film.groups.size(); ++g) {
        images.emplace_back(fmt::format("group{}.", g), &film.groups[g]);
    }
    for (auto& [name, image] : film.layers) images.emplace_back("layer." + name + ".", &image);
    return images;
}

Film read_bare(const ExrReader& reader) {
    Film film{{}, {1}};
    reader.read({{picture_channels(reader.channels()), &film.mean}});
    const Node samples = reader.attributes().get("samplesPerPixel");  // as pbrt writes it
    if (samples.kind() == Node::Kind::number && samples.integer() > 0) {
        film.passes = {film.metadata.set("passes", samples).integer()};
    }
    return film;
}

Film read_full(const ExrReader& reader, bool mean_only) {
    const auto parsed = [&](const char* name) {
        return parse_json(reader.attributes().at(name).text(), name);
    };
    Film film = film_from(parsed("coarea:film"), reader.picture().width, reader.picture().height);
    film.metadata = parsed("coarea:metadata");
    std::vector<std::pair<ChannelTriple, Image*>> images;
    for (const auto& [prefix, image] : images_of(film)) {
        images.emplace_back(named_channels(reader.channels(), prefix), image);
    }
    if (mean_only) {
        images.resize(1);
        film.groups.clear();
        film.layers.clear();
    }
    reader.read(images);
    if (digest(film.mean) != reader.attributes().at("coarea:hash").text()) {
        throw Error("its pixels have changed since it was written");
    }
    return film;
}

class Exr final : public Format {
public:
    Film read(const std::string& file) const override {
        const ExrReader reader(file);
        const Node* version = reader.attributes().find("coarea:version");
        if (!version) return read_bare(reader);
        if (version->integer() != format_version) {
            throw Error("its film format is version {}, and this program reads version {}",
                        version->text(), format_version);
        }
        try {
            return read_full(reader, mean_only_());
        } catch (const Error& error) {
            // Image tools keep attributes that no longer describe the pixels.
            Film film = read_bare(reader);
            fmt::print(stderr, "{}: read as a bare film, with no error bar: {}\n", file,
                       error.what());
            return film;
        }
    }

    Image read_picture(const std::string& file) const override {
        return read_bare(ExrReader(file)).mean;
    }

    double seconds_per_pixel() const override { return 1e-7; }

    bool writes_films() const override { return true; }
    void write(const Film& film, const std::string& file) const override {
        Planes<const float> planes;
        for (const auto& [prefix, image] : images_of(film)) {
            const Rgbf& first = image->pixels.at(0);
            planes.insert(
                {{prefix + "R", &first.r}, {prefix + "G", &first.g}, {prefix + "B", &first.b}});
        }
        // Run lengths remove black surroundings. Deflate gains little more on noise, and is slow.
        write_rle_rows(file, planes, film.mean.width, film.mean.height,
                       Node::map({{"coarea:version", format_version},
                                  {"coarea:hash", digest(film.mean)},
                                  {"coarea:metadata", to_json(film.metadata)},
                                  {"coarea:film", to_json(replica_data(film))}}));
    }

private:
    FlagParameter mean_only_{this, "mean_only", false,
                             "Read a film without its groups and layers, which is faster. The jobs "
                             "that need neither set it."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Exr, "exr", "OpenEXR: the mean, the error data and the metadata.")
