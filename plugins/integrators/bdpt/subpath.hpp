// Half of a path, from a light or from the eye. Each vertex carries two running sums, so that a
// connection's weight takes constant time however long the halves are. See docs/bdpt.md.
//
// A *projected* density is per steradian, over the cosine at the vertex that the direction leaves.
#pragma once

#include <coarea/scene/scene.hpp>

namespace coarea::bdpt {

struct Vertex {
    Point position;
    Vec3 back;                       // toward the vertex before
    double distance = 0;             // to it
    const Medium* medium = nullptr;  // if it is a scattering in one
    const Surface* surface = nullptr;
    int beyond = no_glass;
    Bsdf bsdf;  // on a surface

    Throughput<double> throughput;  // up to the vertex, without its own scattering
    double scale = 1;               // multiplies it, and takes no part in roulette
    bool dispersed = false;         // the wavelength has mattered, here or before
    std::int64_t depth = 0;         // the vertex's place, from 1
    PathSet::State state{};         // after its event, if it can be connected

    // Relative to this subpath's density, with the density of this vertex from the other side
    // left out: the strategy that connects to the vertex before, and all earlier ones.
    double adjacent = 0, earlier = 0;

    // Toward the other half of a path.
    struct Link {
        Point position;  // in the glass on that side
        Rgb value;       // with the cosine
        double density;  // per steradian
        double cosine;   // with the true normal; 1 in a medium
        bool crosses;
    };
    Link link(const Vec3& out) const;
    // The density of all the strategies that take this vertex from the other side, by `out`.
    double others(const Vec3& out, bool crosses) const;

    bool connectable() const { return medium || !bsdf.smooth; }
    double cosine(const Vec3& direction) const {
        return medium ? 1 : abs(dot(direction, bsdf.normal));
    }
};

class Subpath {
public:
    // What the two halves of one sample share.
    struct Shared {
        Wavelength wavelength;
        int channel;  // that draws all the free flights
    };
    struct Samplers {
        Sampler &stratified, &plain;
    };
    enum class Step : std::uint8_t { scattered, met_light, escaped, ended };

    Subpath(const Scene& scene, const PathSet& paths, bool from_light, const Shared& shared,
            const Samplers& samplers)
        : scene_(scene), paths_(paths), from_light_(from_light), shared_(shared), draw_(samplers) {}

    void start(const Ray& ray, Symbol event, const Rgb& weight);
    // Finds the next vertex. After start(), the caller must fill in its two sums.
    Step advance();
    // Draws the way on from the vertex. Returns whether there is one.
    bool turn();

    Vertex& vertex() { return vertex_; }
    const Ray& ray() const { return ray_; }
    const Vec3& normal() const { return normal_; }   // of the light that was met
    PathSet::State state() const { return state_; }  // before the vertex's event
    Symbol event() const { return event_; }          // the last that state() has taken
    // The ray's density per steradian, or 0 if it left a vertex that cannot be connected.
    double density() const { return density_; }

private:
    Step arrive_at(const Hit& hit);
    bool turn_on_surface();

    const Scene& scene_;
    const PathSet& paths_;
    bool from_light_;
    Shared shared_;
    Samplers draw_;

    Vertex vertex_;
    Ray ray_;
    Vec3 normal_;
    PathSet::State state_{};
    Symbol event_{};
    double density_ = 0;
};

}  // namespace coarea::bdpt
