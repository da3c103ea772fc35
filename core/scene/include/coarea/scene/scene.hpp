// A loaded scene: its pieces, and the queries that most estimators need.
#pragma once

#include <coarea/integrator.hpp>
#include <coarea/random.hpp>
#include <coarea/scene/camera.hpp>
#include <coarea/scene/light.hpp>
#include <coarea/scene/material.hpp>
#include <coarea/scene/medium.hpp>
#include <coarea/scene/solid.hpp>

namespace coarea {

// A sphere, a quad, a quad light or one face of a prism. A prism's faces follow one another, and
// share its name and events. Where coplanar surfaces overlap, the first is the one that is seen.
struct Surface {
    std::string name;  // as given, or its dot path, such as "shapes.0"
    bool named = false;
    Shape shape;
    Material material;
    int light = -1;                         // its place in Scene::lights(), if it emits
    Symbol reflection = Alphabet::diffuse;  // D, M or R
    Symbol refraction = Alphabet::diffuse;  // T, for glass
    int prism = -1;                         // its place in Scene::prisms(), if it is a face
    int face = 0;                           // above 0 only for a prism's later faces
};

struct Hit {
    double distance;
    Point position;  // `in_glass` is that of the arriving ray
    Vec3 normal;     // outward, or along u x v
    const Surface* surface;
};

// A point in the fog on a camera ray.
struct Scatter {
    Point position;
    Rgb weight;  // sigma_s * transmittance / density
    Vec3 ray_direction;
    const Medium* medium;

    double phase(const Vec3& to_light) const { return medium->phase(dot(to_light, ray_direction)); }
};

struct LightSample {
    Point position;
    Vec3 direction;  // toward the light
    Rgb weight;      // unoccluded irradiance on a facing surface, over the density
    const Light* light = nullptr;
};

class Scene {
public:
    explicit Scene(const Node& yaml);  // the format is in docs/scenes.md
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    const Camera& camera() const { return camera_; }
    const Medium& medium() const { return medium_; }  // all zero if the scene has none
    const std::vector<Surface>& surfaces() const { return surfaces_; }
    const std::vector<Prism>& prisms() const { return prisms_; }
    std::optional<Solid> solid(const Surface& surface) const;  // that it bounds; a quad has none
    const std::vector<Light>& lights() const { return lights_; }
    const Features& features() const { return features_; }
    const Node& resolved() const { return resolved_; }  // every value, with defaults filled in
    bool disperses() const { return disperses_; }
    double typical_radiance() const;  // an order of magnitude, above 0

    // The paths that match an expression, and that this scene can produce.
    PathSet paths(const std::string& expression) const;
    const Node& transport() const { return transport_; }  // the scene's default expression

    std::optional<Hit> intersect(const Ray& ray, double limit = infinity) const;
    bool visible(const Point& from, const Point& to) const;
    bool in_glass(const Vec3& position) const;

    // The stretch of a ray, up to `limit`, that is in the fog.
    Span<double> fog_along(const Ray& ray, double limit) const {
        if (ray.origin.in_glass) return {};
        const Span<double> all{0, limit};
        return medium_.bounds ? medium_.bounds->clip<double>(ray.origin, ray.direction, all) : all;
    }
    struct Coefficients {
        Rgb sigma_s, sigma_a;
    };
    Coefficients coefficients(const Point& point) const {
        const bool outside = medium_.bounds && !encloses(*medium_.bounds, {point, point});
        return outside || point.in_glass ? Coefficients{}
                                         : Coefficients{medium_.sigma_s, medium_.sigma_a};
    }
    // An upper bound on extinction along a ray.
    Rgb majorant(const Ray& ray, double limit) const {
        return fog_along(ray, limit).length() > 0 ? medium_.sigma_t() : Rgb{};
    }

    // Zero if a surface is in the way. The sampler is for media that must estimate it.
    Rgb transmittance(const Point& from, const Point& to, Sampler& /*sampler*/) const {
        if (!visible(from, to)) return {};
        const double distance = length(to - from);
        const Ray ray{from, (to - from) * (1 / distance)};
        return medium_.transmittance(fog_along(ray, distance).length());
    }

    // A free-flight point before the ray's first surface. It draws one number.
    std::optional<Scatter> sample_scatter(const Ray& ray, Sampler& sampler) const;

    Point point_on(const Light& light, double u, double v) const {  // uniform in area
        if (!light.quad) return light.position;
        const Vec3 position = light.quad->at(u, v);
        return {position, light.position.surface, in_glass(position)};
    }
    Point sample_point(const Light& light, Sampler& sampler) const {  // a quad draws two numbers
        if (!light.quad) return light.position;
        const double u = sampler.next();
        return point_on(light, u, sampler.next());
    }
    Wavelength sample_wavelength(Sampler& sampler) const {  // draws a number only if it matters
        return disperses_ ? Wavelength::sample(sampler.next()) : Wavelength();
    }
    // A light chosen by power, and a point on it. It draws three numbers.
    LightSample sample_light(const Vec3& from, Sampler& sampler) const;

private:
    friend class SceneReader;
    class Accelerator;

    struct Nearest {
        double distance;
        int surface = no_surface;
    };
    // Updates `nearest` if the ray meets this surface sooner. `target` is where the ray ends.
    void test(int surface, const Ray& ray, int target, Nearest& nearest) const;
    void test_prism(int surface, const Ray& ray, int target, Nearest& nearest) const;
    void offer_flat(const Nearest& crossing, int source, int target, Nearest& nearest) const;
    bool shares_plane(int surface, int other) const;
    Nearest nearest(const Ray& ray, double limit, int target) const;
    void name_events();

    Camera camera_;
    Medium medium_;
    std::vector<Surface> surfaces_;
    std::vector<Light> lights_;
    std::vector<Prism> prisms_;
    std::vector<Solid> glass_;
    double total_power_ = 0;
    bool disperses_ = false;
    Features features_;
    Node resolved_, transport_;
    std::optional<PathSet> possible_;
    std::unique_ptr<Accelerator> accelerator_;
};

inline std::optional<Scatter> Scene::sample_scatter(const Ray& ray, Sampler& sampler) const {
    const double u = 3 * sampler.next();
    const auto hit = intersect(ray);
    const Span<double> fog = fog_along(ray, hit ? hit->distance : infinity);
    if (fog.length() == 0 || medium_.sigma_s.peak() == 0) return std::nullopt;

    // One flight per channel, mixed. A channel without extinction borrows the densest one's.
    const Rgb sigma = medium_.sigma_t();
    const auto flight = [&](int c) {
        return FreeFlight<double>(sigma[c] > 0 ? sigma[c] : sigma.peak(), fog.length());
    };
    const std::array flights{flight(0), flight(1), flight(2)};
    const double distance = flights[static_cast<int>(u)].sample(u - std::floor(u));
    double density = 0;
    for (const auto& each : flights) density += each.density(distance) / 3;
    return Scatter{ray.at(fog.near + distance),
                   medium_.sigma_s * medium_.transmittance(distance) / density, ray.direction,
                   &medium_};
}

inline LightSample Scene::sample_light(const Vec3& from, Sampler& sampler) const {
    const double u = sampler.next(), v = sampler.next();
    double remaining = sampler.next() * total_power_;
    const Light* chosen = nullptr;
    for (const Light& light : lights_) {
        if (light.power().sum() > 0 && remaining >= 0) chosen = &light;
        remaining -= light.power().sum();
    }
    if (!chosen) return {{from + camera_.forward}, camera_.forward};
    const Point position = point_on(*chosen, u, v);
    const Vec3 direction = normalize(position - from);
    const double probability = chosen->power().sum() / total_power_;
    const double geometry = chosen->falloff(-direction) / dot(position - from, position - from);
    return {position, direction, chosen->peak_intensity() * (geometry / probability), chosen};
}

}  // namespace coarea
