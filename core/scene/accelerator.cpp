// Every call to Embree is here, for version 3 and version 4.
#include "accelerator.hpp"

#if COAREA_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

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
#else
using Context = RTCIntersectContext;
void trace(RTCScene scene, Context& context, RTCRayHit& ray) {
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &ray);
}
#endif

constexpr double padding = 1e-5;  // covers the rounding of rays and boxes to single precision

}  // namespace

struct Scene::Accelerator::Handles {
    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice(nullptr),
                                                                     rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{nullptr, rtcReleaseScene};
};

struct Scene::Accelerator::Query : Context {
    const Ray& ray;
    int target;
    double skipped;  // Embree's ray starts this far along, where it is near the surfaces
    Nearest nearest;

    float far(double radius) const {
        return static_cast<float>((nearest.distance - skipped) / radius + padding);
    }
};

Scene::Accelerator::Accelerator(const Scene& scene)
    : scene_(scene),
      bounds_(bounding_sphere(scene.surfaces().front().shape)),
      handles_(std::make_unique<Handles>()) {
    for (const Surface& surface : scene.surfaces()) {
        const Sphere each = bounding_sphere(surface.shape);
        bounds_.radius = max(bounds_.radius, length(each.center - bounds_.center) + each.radius);
    }
    RTCDevice device = handles_->device.get();
    if (!device) throw Error("Embree cannot start (error {})", int{rtcGetDeviceError(nullptr)});
    handles_->scene.reset(rtcNewScene(device));

    const auto bound = [](const RTCBoundsFunctionArguments* arguments) {
        const auto& self = *static_cast<const Accelerator*>(arguments->geometryUserPtr);
        const Box box = bounding_box(self.scene_.surfaces()[arguments->primID].shape);
        const auto local = [&](const Vec3& corner, double pad) {
            return ((corner - self.bounds_.center) * (1 / self.bounds_.radius) +
                    Vec3{pad, pad, pad})
                .as<float>();
        };
        const Vec3f low = local(box.low, -padding), high = local(box.high, padding);
        *arguments->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
    };
    const auto intersect = [](const RTCIntersectFunctionNArguments* arguments) {
        const auto& self = *static_cast<const Accelerator*>(arguments->geometryUserPtr);
        auto& query = *static_cast<Query*>(arguments->context);
        self.scene_.test(static_cast<int>(arguments->primID), query.ray, query.target,
                         query.nearest);
        RTCRayN_tfar(RTCRayHitN_RayN(arguments->rayhit, 1), 1, 0) = query.far(self.bounds_.radius);
    };
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, scene.surfaces().size());
    rtcSetGeometryUserData(geometry, this);
    rtcSetGeometryBoundsFunction(geometry, bound, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(handles_->scene.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(handles_->scene.get());
    if (const RTCError error = rtcGetDeviceError(device); error != RTC_ERROR_NONE) {
        throw Error("Embree cannot build the scene (error {})", int{error});
    }
}

Scene::Accelerator::~Accelerator() = default;

Scene::Nearest Scene::Accelerator::nearest(const Ray& ray, double limit, int target) const {
    const Vec3 to_center = bounds_.center - ray.origin;
    const double closest = dot(to_center, ray.direction);
    const double skipped = max(0, closest - bounds_.radius);
    const Vec3 start = (ray.direction * skipped - to_center) * (1 / bounds_.radius);
    if (skipped >= limit || dot(start, start) > 4) return {limit};

    Query query{{}, ray, target, skipped, {limit}};
    const Vec3f o = start.as<float>(), d = ray.direction.as<float>();
    RTCRayHit wide{{o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, query.far(bounds_.radius), ~0U}};
    trace(handles_->scene.get(), query, wide);
    return query.nearest;
}

}  // namespace coarea
