// Every call to Embree is here, for version 3 and version 4.
#include "accelerator.hpp"

#if COAREA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <bit>

namespace coarea {
namespace {

#if COAREA_EMBREE >= 4
using Context = RTCRayQueryContext;
void trace(RTCScene scene, Context& context, RTCRayHit& ray) {
    rtcInitRayQueryContext(&context);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    rtcIntersect1(scene, &ray, &arguments);
}
void occlude(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, &ray); }
void trace(RTCScene scene, const int* valid, RTCRayHit8& rays) {
    rtcIntersect8(valid, scene, &rays);
}
void occlude(RTCScene scene, const int* valid, RTCRay8& rays) { rtcOccluded8(valid, scene, &rays); }
#else
using Context = RTCIntersectContext;
void trace(RTCScene scene, Context& context, RTCRayHit& ray) {
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &ray);
}
void occlude(RTCScene scene, RTCRay& ray) {
    Context context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, &ray);
}
void trace(RTCScene scene, const int* valid, RTCRayHit8& rays) {
    Context context;
    rtcInitIntersectContext(&context);
    rtcIntersect8(valid, scene, &context, &rays);
}
void occlude(RTCScene scene, const int* valid, RTCRay8& rays) {
    Context context;
    rtcInitIntersectContext(&context);
    rtcOccluded8(valid, scene, &context, &rays);
}
#endif

constexpr double padding = 1e-5;  // covers the rounding of rays and boxes to single precision

// Each device takes one of the process's 1,024 thread keys, so all hierarchies share one.
RTCDevice shared_device() {
    static RTCDeviceTy* const device = rtcNewDevice(nullptr);
    return device;
}

struct Hierarchy {
    RTCDevice device = shared_device();
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{nullptr, rtcReleaseScene};

    Hierarchy() {
        if (!device) throw Error("Embree cannot start (error {})", int{rtcGetDeviceError(nullptr)});
        scene.reset(rtcNewScene(device));
    }
    void attach(RTCGeometry geometry) const {
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene.get(), geometry);
        rtcReleaseGeometry(geometry);
    }
    void build() const {
        rtcCommitScene(scene.get());
        if (const RTCError error = rtcGetDeviceError(device); error != RTC_ERROR_NONE) {
            throw Error("Embree cannot build the scene ({})",
                        error == RTC_ERROR_OUT_OF_MEMORY ? "out of memory"
                                                         : fmt::format("error {}", int{error}));
        }
    }
};

RTCRay ray_of(const TriangleTree::Probe& probe) {
    const auto& [o, d, near, far] = probe;
    return {o.x, o.y, o.z, near, d.x, d.y, d.z, 0, far, ~0U};
}

// Eight of the rays, from `first` on.
struct Packet {
    static constexpr int size = 8;
    static int end(const TriangleTree::Probes& probes) {
        return 32 - std::countl_zero(probes.active);
    }

    Packet(const TriangleTree::Probes& probes, int first) {
        const auto& [o, d, far, active] = probes;
        RTCRay8& ray = rays.ray;
        for (unsigned left = active >> first & 0xff; left != 0; left &= left - 1) {
            const int i = std::countr_zero(left), from = first + i;
            valid[i] = -1;
            std::tie(ray.org_x[i], ray.org_y[i], ray.org_z[i]) =
                std::tie(o.x[from], o.y[from], o.z[from]);
            std::tie(ray.dir_x[i], ray.dir_y[i], ray.dir_z[i]) =
                std::tie(d.x[from], d.y[from], d.z[from]);
            ray.tfar[i] = far[from];
            ray.mask[i] = ~0U;
        }
    }

    alignas(32) std::array<int, size> valid{};
    RTCRayHit8 rays{};
};

}  // namespace

struct TriangleTree::Handles : Hierarchy {
    std::vector<std::pair<const std::array<std::uint32_t, 3>*, const Vec3f*>> buffers;  // by mesh

    // The caller reads these triangles next. Asked for together, their cache misses overlap.
    // GCC drops a call that only prefetches, unless it is inlined.
    [[gnu::always_inline]] void prefetch(std::span<const Found> found, unsigned met) const {
        for (; met != 0; met &= met - 1) {
            const Found& each = found[std::countr_zero(met)];
            const auto [corners, positions] = buffers[each.mesh];
            for (const std::uint32_t corner : corners[each.triangle])
                __builtin_prefetch(positions + corner);
        }
    }
};

TriangleTree::TriangleTree(std::span<const Mesh* const> meshes)
    : handles_(std::make_unique<Handles>()) {
    for (const Mesh* mesh : meshes) {
        const Triangles& triangles = mesh->triangles();
        RTCGeometry geometry = rtcNewGeometry(handles_->device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   triangles.positions.data(), 0, sizeof(Vec3f),
                                   triangles.positions.size());
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   triangles.corners.data(), 0, sizeof(triangles.corners[0]),
                                   triangles.corners.size());
        handles_->attach(geometry);
        handles_->buffers.emplace_back(triangles.corners.data(), triangles.positions.data());
    }
    rtcSetSceneFlags(handles_->scene.get(), RTC_SCENE_FLAG_ROBUST);  // no ray slips through an edge
    handles_->build();
}

TriangleTree::~TriangleTree() = default;

TriangleTree::Found TriangleTree::nearest(const Probe& probe) const {
    RTCRayHit ray{ray_of(probe)};
    ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    Context context;
    trace(handles_->scene.get(), context, ray);
    const RTCHit& hit = ray.hit;
    return {ray.ray.tfar, static_cast<int>(hit.geomID),  static_cast<int>(hit.primID), hit.u,
            hit.v,        {hit.Ng_x, hit.Ng_y, hit.Ng_z}};
}

bool TriangleTree::blocked(const Probe& probe) const {
    RTCRay ray = ray_of(probe);
    occlude(handles_->scene.get(), ray);
    return ray.tfar < 0;
}

unsigned TriangleTree::nearest(const Probes& probes, std::span<Found> found) const {
    unsigned met = 0;
    for (int first = 0; first < Packet::end(probes); first += Packet::size) {
        Packet packet(probes, first);
        RTCHit8& hit = packet.rays.hit;
        std::ranges::fill(hit.geomID, RTC_INVALID_GEOMETRY_ID);
        trace(handles_->scene.get(), packet.valid.data(), packet.rays);
        for (int i = 0; i < Packet::size; ++i) {
            if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
            met |= 1U << (first + i);
            found[first + i] = {packet.rays.ray.tfar[i],
                                static_cast<int>(hit.geomID[i]),
                                static_cast<int>(hit.primID[i]),
                                hit.u[i],
                                hit.v[i],
                                {hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]}};
        }
    }
    handles_->prefetch(found, met);
    return met;
}

unsigned TriangleTree::blocked(const Probes& probes) const {
    unsigned met = 0;
    for (int first = 0; first < Packet::end(probes); first += Packet::size) {
        Packet packet(probes, first);
        occlude(handles_->scene.get(), packet.valid.data(), packet.rays.ray);
        for (int i = 0; i < Packet::size; ++i)
            met |= unsigned{packet.rays.ray.tfar[i] < 0} << (first + i);
    }
    return met;
}

struct Scene::Accelerator::Handles : Hierarchy {
    std::vector<RTCBounds> boxes;
};

struct Scene::Accelerator::Query : Context {
    const Scene& scene;
    const Ray& ray;
    int target;
    double skipped;  // Embree's ray starts this far along, where it is near the surfaces
    Nearest nearest;

    float far(double radius) const {
        return static_cast<float>((nearest.distance - skipped) / radius + padding);
    }
};

Scene::Accelerator::Accelerator(const Scene& scene)
    : bounds_(bounding_sphere(scene.surfaces().front().shape)),
      handles_(std::make_unique<Handles>()) {
    for (const Surface& surface : scene.surfaces()) {
        const Sphere each = bounding_sphere(surface.shape);
        bounds_.radius = max(bounds_.radius, length(each.center - bounds_.center) + each.radius);
    }
    const auto local = [&](const Vec3& corner, double pad) {
        return ((corner - bounds_.center) * (1 / bounds_.radius) + Vec3{pad, pad, pad}).as<float>();
    };
    for (const int index : scene.analytic_) {
        const Surface& surface = scene.surfaces()[index];
        const Box box = surface.prism >= 0 ? box_around(scene.prisms()[surface.prism])
                                           : bounding_box(surface.shape);
        const Vec3f low = local(box.low, -padding), high = local(box.high, padding);
        handles_->boxes.push_back({low.x, low.y, low.z, 0, high.x, high.y, high.z, 0});
    }

    const auto bound = [](const RTCBoundsFunctionArguments* arguments) {
        const auto& self = *static_cast<const Accelerator*>(arguments->geometryUserPtr);
        *arguments->bounds_o = self.handles_->boxes[arguments->primID];
    };
    const auto intersect = [](const RTCIntersectFunctionNArguments* arguments) {
        const auto& self = *static_cast<const Accelerator*>(arguments->geometryUserPtr);
        auto& query = *static_cast<Query*>(arguments->context);
        query.scene.test(query.scene.analytic_[arguments->primID], query.ray, query.target,
                         query.nearest);
        RTCRayN_tfar(RTCRayHitN_RayN(arguments->rayhit, 1), 1, 0) = query.far(self.bounds_.radius);
    };
    RTCGeometry geometry = rtcNewGeometry(handles_->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, handles_->boxes.size());
    rtcSetGeometryUserData(geometry, this);
    rtcSetGeometryBoundsFunction(geometry, bound, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect);
    handles_->attach(geometry);
    handles_->build();
}

Scene::Accelerator::~Accelerator() = default;

Scene::Nearest Scene::Accelerator::nearest(const Scene& scene, const Ray& ray, double limit,
                                           int target) const {
    const Vec3 to_center = bounds_.center - ray.origin;
    const double closest = dot(to_center, ray.direction);
    const double skipped = max(0, closest - bounds_.radius);
    const Vec3 start = (ray.direction * skipped - to_center) * (1 / bounds_.radius);
    if (skipped >= limit || dot(start, start) > 4) return {limit};

    Query query{{}, scene, ray, target, skipped, {limit}};
    const Vec3f o = start.as<float>(), d = ray.direction.as<float>();
    RTCRayHit wide{{o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, query.far(bounds_.radius), ~0U}};
    trace(handles_->scene.get(), query, wide);
    return query.nearest;
}

}  // namespace coarea
