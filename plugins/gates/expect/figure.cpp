#include "figure.hpp"

#include <coarea/kit/measures.hpp>

namespace coarea {
namespace {

// The end of the message for a path that leads nowhere: what there is where it goes astray.
std::string alternatives(const Node& root, const std::string& path) {
    std::size_t start = 0;
    const Node* reached = &root;
    for (auto dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
        if (const Node* found = root.find_path(path.substr(0, dot))) {
            reached = found;
            start = dot + 1;
        }
    }
    if (!reached->is_map() || reached->entries().empty()) return "";
    std::vector<std::string> keys;
    for (const Node& entry : reached->entries()) keys.push_back(entry.key());
    return suggest(path.substr(start, path.find('.', start) - start), keys);
}

// Every measure is named, so that a misspelt one is suggested, but only the wanted one is taken.
Node figures_of(Bench& bench, const Node& path, const Node& name, const Node& against) {
    const std::string wanted = path.text().substr(0, path.text().find('.'));
    Subject& subject = bench.open(name);
    const Film& film = subject.film();
    const auto second = [&]() -> const Image& {
        if (against.is_null()) return film.mean;
        const Image& image = bench.open(against).film().mean;
        if (image.bounds() != film.mean.bounds()) against.fail("the two films differ in size");
        return image;
    };
    Node all = film.metadata;
    all.set("work", subject.work() > 0 ? Node(subject.work()) : Node());
    for (const char* measure : {"stats", "variance", "waist", "diff"}) all.set(measure, {});
    if (wanted == "stats") all.set(wanted, stats_of(film));
    if (wanted == "variance") {
        if (film.groups.size() < 2) throw NotReported("one replica shows no variance");
        NoisyFilm noisy{film};
        noisy.add_groups(film);
        noisy.finish();
        all.set(wanted, variance_of(noisy));
    }
    if (wanted == "waist") {
        const Rect frame = film.mean.bounds();
        const WaistRows rows =
            waist_rows(second(), frame, to_json(against.is_null() ? name : against));
        all.set(wanted, waist_of(to_json(name), film.mean, frame, rows));
    }
    if (wanted == "diff") {
        if (against.is_null()) path.fail("a diff needs a second film, as against");
        all.set(wanted, diff_of(film.mean, second()));
    }
    return all;
}

}  // namespace

Node read_figure(Bench& bench, const Node& path, const Node& film, const Node& against) {
    const Node root = film.is_null() ? bench.figures() : figures_of(bench, path, film, against);
    const Node* found = root.find_path(path.text());
    if (!found || found->is_null() || (found->is_list() && found->items().empty())) {
        throw NotReported("{} was not reported{}", path.text(),
                          found ? "" : alternatives(root, path.text()));
    }
    return *found;
}

}  // namespace coarea
