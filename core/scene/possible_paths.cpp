// The states say where a path is: in the open, just off a shape that it cannot meet again at
// once, or inside one piece of glass.
#include "possible_paths.hpp"

namespace coarea {
namespace {

class Builder {
public:
    explicit Builder(const Scene& scene) : scene_(scene), open_(automaton_.add_state()) {
        automaton_.start = automaton_.add_state();
        automaton_.accept = automaton_.add_state();
        for (const Surface& surface : scene.surfaces()) {
            if (surface.material.is_black() || surface.face > 0) continue;
            if (!surface.material.is_specular()) {
                diffuse_.insert(surface.reflection);
                continue;
            }
            const bool glass = surface.material.is_glass();
            const int off = glass || !lit_from_within(surface) ? automaton_.add_state() : open_;
            specular_.push_back({&surface, off, glass ? automaton_.add_state() : open_});
        }
    }

    Automaton build() && {
        for (const Light& light : scene_.lights()) {
            if (light.emission.peak() == 0) continue;
            if (light.quad || !light.position.in_glass) emit(light, open_);
        }
        leave(open_);
        for (const Specular& shape : specular_) {
            if (shape.off != open_) leave(shape.off);
            const auto solid = scene_.solid(*shape.surface);
            if (solid && shape.surface->material.is_glass()) cross_glass(shape, *solid);
        }
        return std::move(automaton_);
    }

private:
    struct Specular {
        const Surface* surface;
        int off, inside;
    };

    bool lit_from_within(const Surface& surface) const {
        const auto solid = scene_.solid(surface);
        return solid && std::ranges::any_of(scene_.lights(), [&](const Light& light) {
                   return reaches_into(light.shape(), *solid);
               });
    }

    void emit(const Light& light, int to) { automaton_.connect(automaton_.start, light.event, to); }

    void leave(int from) {
        if (scene_.medium().sigma_s.peak() > 0) automaton_.connect(from, Alphabet::volume, open_);
        for (const Symbol event : diffuse_) automaton_.connect(from, event, open_);
        if (!scene_.camera().position.in_glass) {
            automaton_.connect(from, Alphabet::eye, automaton_.accept);
        }
        for (const auto& [surface, off, inside] : specular_) {
            if (off == from && off != open_) continue;
            automaton_.connect(from, surface->reflection, off);
            if (inside != open_) automaton_.connect(from, surface->refraction, inside);
        }
    }

    void cross_glass(const Specular& glass, const Solid& solid) {
        automaton_.connect(glass.inside, glass.surface->reflection, glass.inside);
        automaton_.connect(glass.inside, glass.surface->refraction, glass.off);
        for (const Surface& other : scene_.surfaces()) {
            if (!other.material.is_black() && reaches_into(other.shape, solid)) {
                automaton_.connect(glass.inside, other.reflection, glass.inside);
            }
        }
        for (const Light& light : scene_.lights()) {
            if (light.emission.peak() > 0 && reaches_into(light.shape(), solid)) {
                emit(light, glass.inside);
            }
        }
        if (reaches_into(scene_.camera().aperture(), solid)) {
            automaton_.connect(glass.inside, Alphabet::eye, automaton_.accept);
        }
    }

    const Scene& scene_;
    Automaton automaton_;
    int open_;
    std::set<Symbol> diffuse_;
    std::vector<Specular> specular_;
};

}  // namespace

PathSet possible_paths(const Scene& scene, const std::shared_ptr<const Alphabet>& alphabet) {
    return PathSet(alphabet, Builder(scene).build()) - PathSet::parse("P S* E", alphabet);
}

}  // namespace coarea
