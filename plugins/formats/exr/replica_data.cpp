#include "replica_data.hpp"

namespace coarea {
namespace {

// JSON has no numbers for these, so they are written as text.
Node from_number(double value) { return std::isfinite(value) ? Node(value) : Node(value).text(); }

double to_number(const Node& node) {
    const std::string& text = node.text();
    const bool is_special = text.ends_with("inf") || text.ends_with("nan");
    return is_special && text.size() <= 4 ? std::strtod(text.c_str(), nullptr) : node.number();
}

Node from_cells(const std::vector<Cell>& cells) {
    Node list = Node::list();
    for (const Cell& cell : cells) {
        Node means = Node::list();
        for (const auto& [r, g, b] : cell.replicas) {
            means.push(Node::list({from_number(r), from_number(g), from_number(b)}));
        }
        const auto [x, y, width, height] = cell.bounds;
        list.push(Node::map({{"name", cell.name},
                             {"bounds", Node::list({x, y, width, height})},
                             {"area", cell.area}}))
            .set("replicas", std::move(means));
    }
    return list;
}

const std::vector<Node>& sized(const Node& list, std::size_t count) {
    if (list.items().size() != count) list.fail("a list must have {} values", count);
    return list.items();
}

std::vector<Cell> to_cells(const Node& list) {
    std::vector<Cell> cells;
    for (const Node& item : list.items()) {
        const auto edge = [&bounds = sized(item.at("bounds"), 4)](int i) {
            return static_cast<int>(bounds[i].integer({-1e9, 1e9}));
        };
        Cell cell{item.at("name").text(),
                  {edge(0), edge(1), edge(2), edge(3)},
                  item.at("area").integer({0})};
        for (const Node& mean : item.at("replicas").items()) {
            const auto& rgb = sized(mean, 3);
            cell.replicas.push_back({to_number(rgb[0]), to_number(rgb[1]), to_number(rgb[2])});
        }
        cells.push_back(std::move(cell));
    }
    return cells;
}

void require_consistent(const Film& film) {
    if (film.passes.empty()) throw Error("it lists no replica");
    if (film.groups.empty() && film.tiles.empty() && film.passes.size() == 1) return;
    if (film.groups.empty() || film.groups.size() > film.passes.size()) {
        throw Error("it has {} groups of {} replicas", film.groups.size(), film.passes.size());
    }
    if (!std::ranges::equal(film.tiles, tile_grid(film.mean.width, film.mean.height), {},
                            &Cell::bounds, &Region::bounds)) {
        throw Error("its tiles do not fit its size");
    }
    const auto require_replicas = [&](const Cell& cell, bool may_be_groups) {
        const std::size_t count = cell.replicas.size();
        if (count != film.passes.size() && (!may_be_groups || count != film.groups.size())) {
            throw Error("{} has {} replicas, not {}", cell.name, count, film.passes.size());
        }
    };
    for (const Cell& tile : film.tiles) require_replicas(tile, false);
    for (const Cell& region : film.regions) require_replicas(region, true);
}

}  // namespace

Node replica_data(const Film& film) {
    Node layers = Node::list(), weights = Node::list();
    for (const auto& [name, image] : film.layers) layers.push(name);
    for (const float weight : film.largest_weights) weights.push(from_number(weight));
    Node data = Node::map({{"passes", Node::list_of(film.passes)},
                           {"groups", film.groups.size()},
                           {"layers", layers},
                           {"largest_weights", weights}});
    data.set("tiles", from_cells(film.tiles));
    data.set("regions", from_cells(film.regions));
    return data;
}

Film film_from(const Node& data, int width, int height) {
    Film film{{width, height}};
    for (const Node& passes : data.at("passes").items())
        film.passes.push_back(passes.integer({1, 0x1p48}));
    film.groups.resize(data.at("groups").integer({0, Film::max_groups}), film.mean);
    for (const Node& name : data.at("layers").items()) film.layers[name.text()] = film.mean;
    for (const Node& weight : data.at("largest_weights").items()) {
        film.largest_weights.push_back(static_cast<float>(to_number(weight)));
    }
    film.tiles = to_cells(data.at("tiles"));
    film.regions = to_cells(data.at("regions"));
    require_consistent(film);
    return film;
}

}  // namespace coarea
