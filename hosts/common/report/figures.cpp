#include "common/report/figures.hpp"

#include <coarea/kit/exposure.hpp>
#include <coarea/kit/pixels.hpp>

#include "common/files.hpp"
#include "common/noise.hpp"
#include "common/report/error_map.hpp"

namespace coarea {
namespace {

constexpr int inset_side = 256;  // so that a viewer of PDFs does not blur the pixels

Rect crop_of(const Node& crop, const Rect& frame) {
    if (!crop.is_list() || crop.items().size() != 4) crop.fail("a crop is [x, y, width, height]");
    const auto number = [&](int i, double least) {
        return static_cast<int>(crop.items()[i].integer({least, 1e9}));
    };
    const Rect rect{number(0, 0), number(1, 0), number(2, 1), number(3, 1)};
    if (rect.overlap(frame) != rect) {
        crop.fail("this crop is not within the {} x {} film", frame.width, frame.height);
    }
    return rect;
}

Image enlarged(const Image& image) {
    const int factor = (inset_side - 1) / std::max(image.width, image.height) + 1;
    Image large = Image::black(image.width * factor, image.height * factor);
    for (int y = 0; y < large.height; ++y) {
        for (int x = 0; x < large.width; ++x) large.at(x, y) = image.at(x / factor, y / factor);
    }
    return large;
}

Image toned(Image image, double gain) {
    for (Rgbf& pixel : image.pixels) {
        const auto tone = [gain](float value) {
            return static_cast<float>(rolled_off(value * gain));
        };
        if (is_finite(pixel)) pixel = {tone(pixel.r), tone(pixel.g), tone(pixel.b)};
    }
    return image;
}

}  // namespace

Figures::Figures(const Node& experiment, Bench& bench) {
    const Node films = experiment.get("films"), crops = experiment.get("crops");
    const Node reference = experiment.get("reference");
    if (reference.is_null() && crops.is_null()) return;
    const Node& asking = reference.is_null() ? crops : reference;
    if (films.entries().empty()) asking.fail("there are no films to make figures of");
    if (!reference.is_null()) reference_ = reference.text();

    const Node first = reference_ ? reference : Node(films.entries().front().key());
    const Rect frame = bench.frame(first);
    for (const Node& film : films.entries()) {
        const Rect own = bench.frame(film.key());
        if (own == frame) continue;
        film.fail("figures need films of one size, but {} is {} x {} and {} is {} x {}", film.key(),
                  own.width, own.height, first.text(), frame.width, frame.height);
    }
    views_.push_back({"frame", frame});
    for (const Node& crop : crops.is_list() ? crops.items() : crops.entries()) {
        views_.push_back(
            {crops.is_list() ? std::to_string(views_.size()) : crop.key(), crop_of(crop, frame)});
    }
}

const Film* Figures::reference_among(const NamedFilms& films) const {
    for (const auto& [name, film] : films) {
        if (name == reference_) return film;
    }
    return nullptr;
}

double Figures::gain(const NamedFilms& films) const {
    const Film* reference = reference_among(films);
    return automatic_exposure((reference ? reference : films.front().second)->mean);
}

std::vector<Node> Figures::errors(const NamedFilms& films) const {
    std::vector<Node> rows;
    const Film* reference = reference_among(films);
    if (!reference) return rows;
    const NoisyFilm truth = with_noise(*reference);
    for (const auto& [name, film] : films) {
        if (film == reference) continue;
        const Node error = error_of(with_noise(*film), truth);
        // Null where either film does not record the value.
        const auto same = [&, own = film](const char* key) {
            const Node *a = own->metadata.find(key), *b = reference->metadata.find(key);
            return a && b ? Node(a->text() == b->text()) : Node();
        };
        Node figures = Node::map({{"relative_mse", error.at("relative").at("mse")},
                                  {"seconds", film->metadata.get("seconds")},
                                  {"passes", film->metadata.get("passes")},
                                  {"same_integral", same("fingerprint")},
                                  {"same_seed", same("seed")}});
        for (const Node& entry : error.entries()) figures.set(entry.key(), entry);
        rows.push_back(
            Node::map({{"name", name}, {"reference", *reference_}, {"figures", figures}}));
    }
    return rows;
}

Node Figures::draw(const NamedFilms& films, double gain, const std::string& folder,
                   Registry& registry, Gallery& gallery) const {
    const Film* reference = reference_among(films);
    Node json = Node::map({{"gain", gain}, {"reference", reference ? Node(*reference_) : Node()}});
    std::vector<std::string> folders;
    Node views = Node::list(), rows = Node::list();
    for (const Region& view : views_) {
        folders.push_back(folder + (folders.empty() ? "/frame" : "/crop-" + file_name(view.name)));
        make_folder(folders.back() + (reference ? "/error" : ""));
        views.push(Node::map({{"name", view.name}, {"rect", to_node(view.bounds)}}));
    }
    if (reference) {
        write_picture(registry, error_scale(), folder + "/error-scale.png");
        json.set("scale", error_scale_json());
    }
    for (const auto& [name, film] : films) {
        const bool measured = reference && film != reference;
        const Image map = measured ? error_map(film->mean, reference->mean) : Image();
        const std::string file = file_name(name) + ".png";
        Node insets = Node::list(), maps = Node::list();
        for (std::size_t v = 0; v < views_.size(); ++v) {
            const Image inset = cropped(film->mean, views_[v].bounds);
            write_picture(registry, enlarged(toned(inset, gain)), folders[v] + "/" + file);
            // The page has the frame already.
            insets.push(v == 0 ? Node() : Node(gallery.add_radiance(inset)));
            if (!measured) continue;
            const Image part = cropped(map, views_[v].bounds);
            write_picture(registry, enlarged(part), folders[v] + "/error/" + file);
            maps.push(gallery.add_picture(part));
        }
        rows.push(Node::map({{"name", name}, {"insets", insets}, {"errors", maps}}));
    }
    json.set("views", views);
    json.set("films", rows);
    return json;
}

}  // namespace coarea
