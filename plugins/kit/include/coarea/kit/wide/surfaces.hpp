// The scene's surfaces, for rays in lanes. Coordinates are single precision, about a point near
// the scene's middle. Surfaces and pieces of glass are numbered from 1, so that 0 is none.
#pragma once

#include <coarea/kit/mesh_rays.hpp>
#include <coarea/kit/wide/table.hpp>
#include <coarea/scene/scene.hpp>

namespace coarea {

struct WidePoint : Vec3Lanes {
    Lanes surface, glass;
    Lanes triangle;  // the bits of an integer, which may be too large for a float
};

struct WideHit {
    Lanes distance;      // WideSurfaces::endless for a miss
    WidePoint position;  // its glass is that of the arriving ray
    Vec3Lanes normal, shading;
    Lanes beyond;
    Lanes u, v;       // on a triangle
    Lanes clearance;  // by which a ray must start off the surface, for the meshes' sake

    // Moves some lanes to a point in the fog.
    void stop(Mask in_fog, const Vec3Lanes& at) {
        static_cast<Vec3Lanes&>(position) = select(in_fog, at, Vec3Lanes(position));
        position.surface = select(in_fog, 0, position.surface);
        clearance = select(in_fog, 0, clearance);
        beyond = select(in_fog, position.glass, beyond);
    }
};

class WideSurfaces {
public:
    static constexpr float endless = 1e30F;

    static constexpr std::size_t most_in_lanes = 24 * lane_count;
    // Some of the spheres and quads. Bit i of the whole is shape i of shape_in_lanes().
    using Shortlist = std::array<std::uint64_t, (most_in_lanes + 63) / 64>;

    explicit WideSurfaces(const Scene& scene);

    const Scene& scene() const { return scene_; }
    const Vec3& origin() const { return origin_; }
    Vec3 local(const Vec3& point) const { return point - origin_; }
    Point point(const WidePoint& p, int i) const {
        return {origin_ + lane(p, i), whole(p.surface, i) - 1, whole(p.glass, i) - 1,
                std::bit_cast<int>(lane(p.triangle, i))};
    }
    Ray ray(const WidePoint& origin, const Vec3Lanes& direction, int i) const {
        return {point(origin, i), normalize(lane(direction, i).as<double>())};
    }
    Hit hit(const WideHit& hit, int i) const {
        const Point position = point(hit.position, i);
        return {lane(hit.distance, i),
                position,
                lane(hit.normal, i).as<double>(),
                &scene_.surfaces()[position.surface],
                whole(hit.beyond, i) - 1,
                lane(hit.u, i),
                lane(hit.v, i)};
    }
    WidePoint spread(const Point& point) const {
        return {local(point).as<Lanes>(), point.surface + 1.0, point.glass + 1.0};
    }
    void set_point(WidePoint& p, int i, const Point& point) const {
        set_lane(p, i, local(point));
        set_lane(p.surface, i, point.surface + 1);
        set_lane(p.glass, i, point.glass + 1);
        lane(p.triangle, i) = std::bit_cast<float>(point.triangle);
    }

    // Whether each lane has to ask the scene.
    bool is_slow() const { return one_by_one_; }
    std::size_t shapes_in_lanes() const { return balls_.size() + flats_.size(); }
    const Shape& shape_in_lanes(std::size_t i) const {
        const float surface =
            i < flats_.size() ? flats_[i].surface : balls_[i - flats_.size()].surface;
        return scene_.surfaces()[static_cast<int>(surface) - 1].shape;
    }

    // `scalar_rays` counts the lanes that had to go to a hierarchy.
    WideHit intersect(const WidePoint& origin, const Vec3Lanes& direction, Mask active,
                      std::uint64_t& scalar_rays) const;
    // The active lanes whose way to `to`, at `distance` along `direction`, is free. With `only`,
    // no other sphere or quad can be in the way.
    Mask visible(const WidePoint& from, const WidePoint& to, const Vec3Lanes& direction,
                 Lanes distance, Mask active, std::uint64_t& scalar_rays,
                 const Shortlist* only = nullptr) const;

    // Where a ray starts that leaves a hit, which a path reached along `travel`.
    WidePoint leave(const WideHit& hit, const Vec3Lanes& travel, const Vec3Lanes& direction) const {
        const Lanes side = dot(hit.normal, direction);
        WidePoint point = hit.position;
        point.glass = select(side * dot(hit.normal, travel) > 0, hit.beyond, point.glass);
        if (lifts_)
            static_cast<Vec3Lanes&>(point) = point + hit.normal * copysign(hit.clearance, side);
        return point;
    }
    // Moves a point on a light off its front.
    void lift(WidePoint& point, const Vec3Lanes& normal, Lanes reach) const {
        if (!lifts_) return;
        const Lanes clearance =
            (length(Vec3Lanes(point)) + reach + size_[point.surface]) * Mesh::rounding;
        static_cast<Vec3Lanes&>(point) = point + normal * select(point.surface > 0, clearance, 0);
    }

private:
    struct Ball {
        SphereOf<float> shape;
        float surface;
    };
    struct Flat {
        QuadOf<float> shape;
        float surface, plane;
        bool behind_another;  // an earlier one lies in its plane, and hides it where they overlap
    };

    void add(int index);
    Mask near_meshes(const Vec3Lanes& origin, const Vec3Lanes& direction, Lanes limit,
                     Mask active) const {
        const Span<Lanes> span = mesh_bounds_.clip<Lanes>(origin, direction, {0, limit});
        return active && span.near <= span.far;
    }
    void meet_meshes(const WidePoint& origin, const Vec3Lanes& direction, Lanes limit, Mask active,
                     WideHit& hit) const;
    void intersect_one_by_one(const WidePoint& origin, const Vec3Lanes& direction, Mask active,
                              WideHit& hit) const;

    const Scene& scene_;
    Vec3 origin_;
    // The scene's own queries are used for very many shapes, for overlapping glass, and where
    // sizes differ too much for single precision.
    bool one_by_one_;
    const TriangleTree* meshes_;
    bool lifts_;
    BoxOf<float> mesh_bounds_;
    std::vector<Ball> balls_;
    std::vector<Flat> flats_;
    VectorTable normal_or_center_;
    Table radius_, plane_, own_glass_, size_;
};

inline WideSurfaces::WideSurfaces(const Scene& scene)
    : scene_(scene), origin_(scene.meshes().origin), meshes_(scene.meshes().tree.get()) {
    const auto& surfaces = scene.surfaces();
    if (!meshes_) {
        std::vector<Vec3> points{scene.camera().position};
        for (const Surface& surface : surfaces)
            points.push_back(bounding_sphere(surface.shape).center);
        for (const Light& light : scene.lights()) points.push_back(light.position);
        for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
            std::ranges::sort(points, {}, axis);
            origin_.*axis = points[points.size() / 2].*axis;
        }
    }
    double smallest = infinity, farthest = 0;
    for (const Surface& surface : surfaces) {
        const Sphere bounds = bounding_sphere(surface.shape);
        const bool is_ball = std::holds_alternative<Sphere>(surface.shape);
        smallest = min(smallest, bounds.radius);
        farthest = max(farthest, length(local(bounds.center)) + (is_ball ? bounds.radius : 0));
    }
    constexpr double widest_ratio = 3000;
    one_by_one_ = surfaces.size() - scene.meshes().surfaces.size() > most_in_lanes ||
                  farthest > widest_ratio * smallest ||
                  scene.features().contains("overlapping glass");
    lifts_ = meshes_ && !one_by_one_;
    const Box& box = scene.meshes().bounds;
    const Vec3 margin = Vec3{1, 1, 1} * (1e-4 * box.diagonal());
    if (meshes_)
        mesh_bounds_ = {local(box.low - margin).as<float>(), local(box.high + margin).as<float>()};

    normal_or_center_.push({});
    for (Table* table : {&radius_, &plane_, &own_glass_, &size_}) table->push(0);
    for (int index = 0; !one_by_one_ && index < std::ssize(surfaces); ++index) add(index);
}

inline void WideSurfaces::add(int index) {
    const Surface& surface = scene_.surfaces()[index];
    const auto number = static_cast<float>(index + 1);
    const auto* sphere = std::get_if<Sphere>(&surface.shape);
    const auto* quad = std::get_if<Quad>(&surface.shape);
    float plane = number;
    if (sphere) {
        balls_.push_back({in_floats(*sphere, origin_), number});
    } else if (quad) {
        const auto same = std::ranges::find_if(flats_, [&](const Flat& flat) {
            return coplanar(surface.shape,
                            scene_.surfaces()[static_cast<int>(flat.surface) - 1].shape);
        });
        if (same != flats_.end()) plane = same->plane;
        flats_.push_back({in_floats(*quad, origin_), number, plane, plane != number});
    }
    normal_or_center_.push(sphere ? local(sphere->center) : quad ? quad->normal : Vec3{});
    radius_.push(sphere ? sphere->radius : 0);
    plane_.push(plane);
    own_glass_.push(surface.material.is_glass() ? index - surface.face + 1 : 0);
    const Box& box = scene_.meshes().bounds;
    size_.push(min(bounding_sphere(surface.shape).radius, meshes_ ? box.diagonal() : 0));
}

inline WideHit WideSurfaces::intersect(const WidePoint& origin, const Vec3Lanes& direction,
                                       Mask active, std::uint64_t& scalar_rays) const {
    COAREA_PART("wide surfaces");
    WideHit hit{endless};
    hit.position.glass = hit.beyond = origin.glass;
    if (one_by_one_) {
        scalar_rays += count(active);
        WideHit found = hit;  // a copy, so that `hit` can stay in registers
        intersect_one_by_one(WidePoint(origin), Vec3Lanes(direction), active, found);
        return found;
    }

    Lanes distance = endless, surface;
    const Lanes own_plane = plane_[origin.surface];
    for (const Flat& flat : flats_) {
        const Lanes limit =
            flat.behind_another ? select(plane_[surface] == flat.plane, 0, distance) : distance;
        const Lanes found = flat.shape.distance<Lanes>(origin, direction, endless);
        const Mask nearer = found < limit && !(own_plane == flat.plane);
        distance = select(nearer, found, distance);
        surface = select(nearer, flat.surface, surface);
    }
    const bool few_balls = balls_.size() <= 4;
    for (const Ball& ball : balls_) {
        const Lanes found = ball.shape.crossing<Lanes>(origin, direction, distance,
                                                       origin.surface == ball.surface, few_balls);
        surface = select(found < distance, ball.surface, surface);
        distance = found;
    }

    Vec3Lanes position = origin + direction * select(surface > 0, distance, 0);
    hit.normal = normal_or_center_[surface];
    if (const Lanes radius = radius_[surface]; any(radius > 0)) {
        const Vec3Lanes center = hit.normal;
        hit.normal = select(radius > 0, normalize(position - center), hit.normal);
        position = select(radius > 0, center + hit.normal * radius, position);
    }
    hit.distance = distance;
    hit.position = {position, surface, origin.glass};
    hit.shading = hit.normal;
    if (meshes_) {
        hit.clearance =
            select(surface > 0, (length(position) + distance + size_[surface]) * Mesh::rounding, 0);
        // A triangle in a quad's plane is hidden.
        const Lanes limit =
            select(surface > 0,
                   distance - min(hit.clearance / abs(dot(hit.normal, direction)), distance * 0.5),
                   distance);
        const Mask near = near_meshes(origin, direction, limit, active);
        scalar_rays += count(near);
        WideHit found = hit;
        meet_meshes(WidePoint(origin), Vec3Lanes(direction), limit, near, found);
        hit = found;
    }
    if (const Lanes own = own_glass_[hit.position.surface]; any(own > 0)) {
        const Mask entering = dot(direction, hit.normal) < 0;
        hit.position.glass = select(own > 0, select(entering, 0, own), origin.glass);
        hit.beyond = select(own > 0, select(entering, own, 0), origin.glass);
    }
    return hit;
}

[[gnu::noinline]] inline void WideSurfaces::meet_meshes(const WidePoint& origin,
                                                        const Vec3Lanes& direction, Lanes limit,
                                                        Mask active, WideHit& hit) const {
    MeshRays{origin, direction, limit}.trace(
        *meshes_, active, [&](int i, const TriangleTree::Found& found) {
            const int surface = scene_.meshes().surfaces[found.mesh];
            const Mesh& mesh = *scene_.surfaces()[surface].mesh();
            const Vec3 normal = normalize(found.normal.as<double>());
            set_point(hit.position, i,
                      {mesh.position(found.triangle, found.u, found.v), surface,
                       whole(origin.glass, i) - 1, found.triangle});
            set_lane(hit.distance, i, found.distance);
            set_lane(hit.normal, i, normal);
            set_lane(hit.shading, i, mesh.shading_normal(found.triangle, found.u, found.v, normal));
            set_lane(hit.u, i, found.u);
            set_lane(hit.v, i, found.v);
            set_lane(hit.clearance, i, mesh.clearance(found.triangle));
        });
}

[[gnu::noinline]] inline void WideSurfaces::intersect_one_by_one(const WidePoint& origin,
                                                                 const Vec3Lanes& direction,
                                                                 Mask active, WideHit& hit) const {
    for_each_lane(active, [&](int i) {
        const auto found = scene_.intersect(ray(origin, direction, i));
        if (!found) return;
        set_point(hit.position, i, found->position);
        set_lane(hit.distance, i, found->distance);
        set_lane(hit.normal, i, found->normal);
        set_lane(hit.shading, i, found->shading_normal());
        set_lane(hit.beyond, i, found->beyond + 1);
        set_lane(hit.u, i, found->u);
        set_lane(hit.v, i, found->v);
    });
}

inline Mask WideSurfaces::visible(const WidePoint& from, const WidePoint& to,
                                  const Vec3Lanes& direction, Lanes distance, Mask active,
                                  std::uint64_t& scalar_rays, const Shortlist* only) const {
    if (one_by_one_) {
        scalar_rays += count(active);
        Lanes blocked;
        for_each_lane(active, [&, a = from, b = to](int i) {
            set_lane(blocked, i, !scene_.visible(point(a, i), point(b, i)));
        });
        return active && blocked == 0;
    }

    const Lanes first_plane = plane_[from.surface], last_plane = plane_[to.surface];
    const auto pass_flat = [&](const Flat& flat) {
        const Mask blocks = flat.shape.distance<Lanes>(from, direction, distance) < distance;
        active = active && !(blocks && !(first_plane == flat.plane || last_plane == flat.plane));
    };
    const bool few_balls = balls_.size() <= 4;
    const auto pass_ball =
        [&](const Ball& ball) {  // one that is the target is a light, seen from its front
            const Lanes found = ball.shape.crossing<Lanes>(from, direction, distance,
                                                           from.surface == ball.surface, few_balls);
            active = active && (found >= distance || to.surface == ball.surface);
        };
    if (only) {
        for (std::size_t word = 0; word < only->size(); ++word) {
            for (std::uint64_t left = (*only)[word]; left != 0; left &= left - 1) {
                const std::size_t i = 64 * word + std::countr_zero(left);
                i < flats_.size() ? pass_flat(flats_[i]) : pass_ball(balls_[i - flats_.size()]);
            }
        }
    } else {
        for (const Flat& flat : flats_) pass_flat(flat);
        for (const Ball& ball : balls_) pass_ball(ball);
    }
    if (!meshes_) return active;
    const Mask near = near_meshes(from, direction, distance, active);
    scalar_rays += count(near);
    return active && !MeshRays{from, to - from, 1}.blocked(*meshes_, near);
}

}  // namespace coarea
