#pragma once

#include <coarea/path_set.hpp>
#include <coarea/scene/environment.hpp>
#include <coarea/scene/mesh.hpp>

namespace coarea {

struct Light;

// A point on a light, as seen from somewhere.
struct LightSample {
    Point position;  // for a distant light, a point beyond everything in the scene
    Vec3 direction;  // toward the light
    Rgb weight;      // unoccluded irradiance on a facing surface, over the density
    const Light* light = nullptr;
    double density = 0;  // per steradian; 0 for a light that no ray can hit
    Vec3 normal;         // of a light that has a surface
};

// A point on a light that is not distant, uniform in area.
struct LightPoint {
    Point position;
    Vec3 axis;  // the normal, or a spot's axis
};

// A ray that leaves a light. A distant light's rays start on a disc outside the scene.
struct Emission {
    Ray ray;
    Vec3 axis;
    Rgb weight;  // power, over both densities
    // Per area and per steradian. One that is a delta is given as 1.
    double position_density, direction_density;
};

struct Light {
    enum class Type : std::uint8_t { point, quad, spot, sphere, mesh, directional, environment };

    std::string name;
    Point position;            // its centre; the scene's centre for a distant light
    std::optional<Quad> quad;  // of a quad light
    Rgb emission;              // radiance, intensity or irradiance
    Symbol event = 0;
    Type type = Type::point;
    Vec3 axis;                     // along which a spot or a directional light shines
    double inner = 0, outer = 0;   // a spot's angles, in radians
    double radius = 0;             // of a sphere or mesh's bounds; the scene's for a distant light
    bool straddles_glass = false;  // so its points are not all in `position.glass`
    std::shared_ptr<const Mesh> mesh;
    std::shared_ptr<const Distribution> triangles;  // by area
    std::shared_ptr<const Environment> environment;

    bool has_surface() const {
        return type == Type::quad || type == Type::sphere || type == Type::mesh;
    }
    bool is_distant() const { return type == Type::directional || type == Type::environment; }
    bool can_be_hit() const { return has_surface() || type == Type::environment; }
    double area() const {  // 1 without a surface
        if (quad) return quad->area();
        return mesh ? mesh->area() : type == Type::sphere ? 4 * pi * square(radius) : 1;
    }

    // Per steradian, as if the whole light sent it along one point's axis.
    Rgb peak_intensity() const {
        COAREA_PART("light");
        return emission * area();
    }
    // The fraction of that which leaves in a direction, at a point with this axis.
    double falloff(const Vec3& direction, const Vec3& point_axis) const {
        if (type == Type::spot) return spot_falloff(dot(point_axis, direction));
        return has_surface() ? max(0, dot(point_axis, direction)) : 1;
    }
    double falloff(const Vec3& direction) const {  // of a point, spot or quad
        return falloff(direction, quad ? quad->normal : axis);
    }
    Rgb power() const;  // of a distant light, what enters the scene's bounding sphere
    Sphere bounds() const { return quad ? bounding_sphere(*quad) : Sphere{position, radius}; }
    Shape shape() const { return quad ? Shape(*quad) : mesh ? Shape(mesh) : Shape(bounds()); }

    // These leave a point's glass as that of `position`. The scene's versions look it up.
    LightPoint point_at(double u, double v) const;
    LightSample sample_from(const Vec3& from, double u, double v) const;
    Emission emit(double u, double v, double polar, double turn) const;

    // The density of sample_from(), for a ray that meets the light's front at `at`.
    double density_from(const Vec3& from, const Vec3& at, const Vec3& normal) const;
    // Those of emit(), as {per area, per steradian}.
    std::array<double, 2> emission_densities(const Vec3& direction, const Vec3& point_axis) const;

private:
    double spot_falloff(double cosine) const;
};

// One less the cosine of the cone in which a sphere is seen from outside.
template <class T>
T cap_height(const T& radius, const T& distance_squared) {
    const T sine_squared = square(radius) / distance_squared;
    return sine_squared / (1 + sqrt(1 - sine_squared));
}

}  // namespace coarea
