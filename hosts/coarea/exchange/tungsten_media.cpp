// From the media that Tungsten switches between at surfaces, to the spaces that they fill.
#include "coarea/exchange/tungsten.hpp"

namespace coarea::tungsten {
namespace {

using Primitives = std::vector<Primitive>;

std::string spoken(const std::string& medium) {
    return medium.empty() ? "no medium" : '"' + medium + '"';
}

bool coincide(const Patch& a, const Patch& b) {
    return std::ranges::all_of(a.corners(), [&](const Vec3& corner) {
        return std::ranges::any_of(b.corners(), [&](const Vec3& other) {
            return length(corner - other) < 1e-5 * (length(a.u) + length(a.v));
        });
    });
}

// The smallest box that has this face, and whose other faces are all quads of the scene.
std::optional<Affine> room_of(const Patch& face, const Primitives& primitives) {
    const auto is_walled = [&](const Patch& wanted) {
        return std::ranges::any_of(primitives, [&](const Primitive& each) {
            return each.quad && coincide(*each.quad, wanted);
        });
    };
    std::optional<Affine> room;
    for (const Primitive& opposite : primitives) {
        if (!opposite.quad) continue;
        const Patch& other = *opposite.quad;
        const Vec3 depth = other.corner - face.corner + (other.u + other.v - face.u - face.v) * 0.5;
        const Affine box{{face.u, face.v, depth}, face.corner};
        if (abs(dot(depth, face.normal())) < 1e-5 * length(face.u)) continue;
        if (room && abs(room->determinant()) <= abs(box.determinant())) continue;
        if (std::ranges::all_of(faces_of(box), is_walled)) room = box;
    }
    return room;
}

// A forward quad that closes a room of quads becomes that room's box. The quad stays, with
// no entry, so that its media are checked like any other's.
void close_rooms(Primitives& primitives, Conversion& conversion) {
    Primitives rooms;
    for (Primitive& each : primitives) {
        if (each.role != Role::forward || each.body->closed()) continue;
        each.entry = {};
        if (each.inside == each.outside) continue;
        const auto box = each.quad ? room_of(*each.quad, primitives) : std::nullopt;
        if (!box) {
            conversion.refuse(each.json, "a boundary between media that does not enclose a space");
            each.sets_media = false;
            continue;
        }
        const Vec3 center = box->point({0.5, 0.5, 0.5});
        if (std::ranges::any_of(rooms, [&](auto& room) { return room.body->contains(center); })) {
            continue;
        }
        Primitive& room = rooms.emplace_back(each);
        if (box->determinant() > 0) std::swap(room.inside, room.outside);  // the quad faces in
        room.label = "the box that " + each.label + " closes";
        room.quad.reset();
        room.body.emplace(triangles_of(faces_of(*box)));
        room.entry = Node::map({{"type", "box"},
                                {"corner", rounded_node(box->origin)},
                                {"u", rounded_node(box->axes.x)},
                                {"v", rounded_node(box->axes.y)},
                                {"w", rounded_node(box->axes.z)}});
    }
    primitives.insert(primitives.end(), rooms.begin(), rooms.end());
}

// The spaces that hold media, under the rule of docs/media.md.
class Spaces {
public:
    explicit Spaces(Primitives& primitives) {
        for (Primitive& each : primitives) {
            const bool holds =
                each.role == Role::glass || (each.role == Role::forward && each.sets_media);
            if (holds && each.body->closed()) holders.push_back(&each);
        }
        std::ranges::sort(holders, {}, [](const Primitive* each) {
            return std::tuple{each->role != Role::glass, each->body->volume(), each};
        });
    }
    const Primitive* holder_at(const Vec3& point, const Primitive* except = nullptr) const {
        for (const Primitive* holder : holders) {
            if (holder != except && holder->body->contains(point)) return holder;
        }
        return nullptr;
    }
    std::string medium_at(const Vec3& point, const Primitive* except = nullptr) const {
        const Primitive* holder = holder_at(point, except);
        return holder ? holder->inside : outermost;
    }

    std::vector<Primitive*> holders;  // the first that contains a point has it
    std::string outermost;
};

// Tungsten's index is relative to what is outside, and its boundaries work inside glass too.
void refuse_nested_glass(const Spaces& spaces, const Primitive& each, Conversion& conversion) {
    for (const Body::Probe& probe : each.body->probes()) {
        const Primitive* other = spaces.holder_at(probe.back, &each);
        if (!other || other->role != Role::glass) continue;
        conversion.refuse(each.json, fmt::format("{} lies in the glass of {}, or overlaps it",
                                                 each.label, other->label));
        return;
    }
}

void check_sides(const Spaces& spaces, const Primitive& each, Conversion& conversion) {
    const auto check = [&](const char* key, const std::string& claimed, Vec3 Body::Probe::* side) {
        std::size_t agree = 0;
        std::string found;
        const auto probes = each.body->probes();
        for (const Body::Probe& probe : probes) {
            const std::string there = spaces.medium_at(probe.*side);
            agree += there == claimed;
            if (there != claimed) found = there;
        }
        if (agree == probes.size()) return;
        const std::string what = fmt::format("the {} of {} is {}, but {} is there", key, each.label,
                                             spoken(claimed), spoken(found));
        if (agree == 0) return conversion.refuse(each.json, what);
        conversion.note(what + " in places; if light gets to them, the films differ");
    };
    check("ext_medium", each.outside, &Body::Probe::front);
    // No path gets behind a light or into an opaque solid.
    const bool reflects_behind = each.role == Role::opaque && !each.body->closed();
    if (reflects_behind || (each.role == Role::forward && each.entry.is_null())) {
        check("int_medium", each.inside, &Body::Probe::back);
    }
}

// With everything inside one convex boundary, a path crosses it only on its way to the eye.
std::optional<int> count_crossings(const Primitives& primitives, const Vec3& eye, bool outer_fog) {
    const auto is_forward = [](const Primitive& each) { return each.role == Role::forward; };
    if (std::ranges::none_of(primitives, is_forward)) return 0;
    const auto hull = std::ranges::find_if(primitives, [&](const Primitive& each) {
        return is_forward(each) && each.body->closed() && each.entry.at("type").text() != "mesh";
    });
    if (hull == primitives.end() || outer_fog) return std::nullopt;
    for (const Primitive& each : primitives) {
        if (!each.body) {
            const Node* position = each.entry.find("position");  // an environment has none
            if (!position || !hull->body->contains(vector_of(*position))) return std::nullopt;
            continue;
        }
        for (const auto& [front, back] : each.body->probes()) {
            const int inside = int{hull->body->contains(front)} + int{hull->body->contains(back)};
            if (inside == 0 || (inside == 2 && is_forward(each))) return std::nullopt;
        }
    }
    return hull->body->contains(eye) ? 0 : 1;
}

}  // namespace

Fog place_media(Primitives& primitives, const Node& camera, const Vec3& eye,
                const std::string& eye_medium, Conversion& conversion) {
    close_rooms(primitives, conversion);
    Spaces spaces(primitives);
    spaces.outermost = eye_medium;
    for (const Primitive* holder : spaces.holders) {
        if (holder->sets_media && holder->body->contains(eye)) spaces.outermost = holder->outside;
    }
    for (Primitive& each : primitives) {
        if (each.role != Role::glass && each.role != Role::forward) continue;
        if (each.body->closed() && each.body->volume() < 0) {
            conversion.refuse(each.json, each.label + " is wound inside out");
        }
        if (each.role == Role::glass || each.sets_media) {
            refuse_nested_glass(spaces, each, conversion);
        }
        if (each.role == Role::glass && !each.sets_media) {
            // The medium of the arriving ray goes on into such glass.
            each.inside = each.outside = spaces.medium_at(each.body->probes()[0].front, &each);
            each.sets_media = true;
        }
    }
    if (const std::string there = spaces.medium_at(eye); there != eye_medium) {
        conversion.refuse(camera, fmt::format("the camera has {}, but it stands in {}",
                                              spoken(eye_medium), spoken(there)));
    }
    for (const Primitive& each : primitives) {
        if (each.sets_media && each.body) check_sides(spaces, each, conversion);
    }
    return {spaces.outermost, count_crossings(primitives, eye, !spaces.outermost.empty())};
}

}  // namespace coarea::tungsten
