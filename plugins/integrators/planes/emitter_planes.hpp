// Single scattering from a quad light: draw a direction, and sweep two of the emitter's
// coordinates u and v and the distance t.
#pragma once

#include <coarea/kit/direct_family.hpp>
#include <coarea/kit/plane_sheet.hpp>

namespace coarea {

enum class Sweep : std::uint8_t { mixed, uv, ut, vt, random, continuous };

class EmitterPlanes;

class EmitterPlane : public PlaneSheet {
public:
    // Each argument is a (u, v, t).
    EmitterPlane(const Stage& stage, const EmitterPlanes* mixture, const Quad& emitter,
                 const Vec3& direction, const Vec3& start, const Vec3& first, const Vec3& second)
        : EmitterPlane(stage, mixture, Basis<double>{emitter.u, emitter.v, direction},
                       emitter.corner, start, first, second) {}

    template <class Visit>
    void cross(const CameraRay& ray, Seen /*seen*/, Lanes /*jacobian*/, const Visit& visit) const {
        Crossing at = meet(ray);
        const Vec3Lanes uvt = start_ + first_ * at.a + second_ * at.b;
        at.inside = max(abs(uvt.x - 0.5F), abs(uvt.y - 0.5F)) < 0.5F;
        at.travel = uvt.z;
        at.direction = direction_.as<Lanes>();
        at.cosine = dot(direction_, ray.direction);
        visit(at);
    }

    bool may_cross(const Hull& rays) const { return !patch || rays.may_meet(*patch); }
    Arrival arrive(const Crossing& at, const CameraRay& ray, Mask active) const;

    std::optional<Quad> patch;  // the whole sheet, if it is finite

private:
    EmitterPlane(const Stage& stage, const EmitterPlanes* mixture, const Basis<double>& axes,
                 const Vec3& corner, const Vec3& start, const Vec3& first, const Vec3& second)
        : PlaneSheet(stage, corner + axes.to_world(start), axes.to_world(first),
                     axes.to_world(second)),
          mixture_(mixture),
          direction_(axes.z.as<float>()),
          start_(start.as<float>()),
          first_(first.as<float>()),
          second_(second.as<float>()) {}

    const EmitterPlanes* mixture_;  // if the mixture's rate stands in for this plane's own
    Vec3f direction_, start_, first_, second_;
};

class EmitterPlanes : public DirectFamily {
public:
    EmitterPlanes(const Stage& stage, const PathSet& paths, Sweep sweep)
        : DirectFamily(stage, paths), sweep_(sweep) {}

    template <class Sheets>
    void draw(SobolSampler& sampler, Sheets& sheets) const {
        if (is_empty()) return;
        const auto picked = pick(sampler);
        const Lamp& lamp = picked.first;
        const Quad& emitter = *lamp.light.quad;
        const Vec3 direction = sample_cosine(emitter.normal, picked.second, sampler.next());
        const double third = sampler.next();
        const bool shares = sweep_ == Sweep::mixed || sweep_ == Sweep::continuous;
        const auto plane = [&](const Vec3& start, const Vec3& first, const Vec3& second,
                               double density) {
            EmitterPlane sheet(stage_, shares ? this : nullptr, emitter, direction, start, first,
                               second);
            lamp.label(sheet,
                       shares ? lamp.probability * lamp.light.falloff(direction) : pi / density);
            return sheet;
        };

        if (sweeps(Sweep::uv)) {
            const double t = lamp.sample_distance(third);
            EmitterPlane sheet = plane({0, 0, t}, {1, 0, 0}, {0, 1, 0}, lamp.distance_density(t));
            sheet.patch = Quad::spanning(emitter.corner + direction * t, emitter.u, emitter.v);
            sheets.emplace_back(sheet);
        }
        if (sweeps(Sweep::ut)) sheets.emplace_back(plane({0, third, 0}, {1, 0, 0}, {0, 0, 1}, 1));
        if (sweeps(Sweep::vt)) sheets.emplace_back(plane({third, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1));
        if (sweep_ == Sweep::random || sweep_ == Sweep::continuous) {
            // A line through the unit square, uniform in angle and across the square's diagonal.
            const double angle = pi * sampler.next(), offset = (third - 0.5) * diagonal;
            const Vec3 along{std::cos(angle), std::sin(angle), 0};
            sheets.emplace_back(plane({0.5 - offset * along.y, 0.5 + offset * along.x, 0}, along,
                                      {0, 0, 1}, 1 / diagonal));
        }
    }

    // For a random orientation this is the mean over all of them.
    Lanes rate(const DirectPath& path) const {
        const Lamp& lamp = lamp_of(path);
        if (lamp.probability == 0) return 0;
        const Quad& emitter = *lamp.light.quad;
        const Vec3Lanes across = cross(path.direction, path.camera);
        const Lanes ut = abs(dot(emitter.u.as<float>(), across)),
                    vt = abs(dot(emitter.v.as<float>(), across));
        Lanes sum;
        if (sweeps(Sweep::uv)) {
            sum = lamp.distance_density(path.travel) *
                  abs(dot(cross(emitter.u, emitter.v).as<float>(), path.camera));
        }
        if (sweeps(Sweep::ut)) sum = sum + ut;
        if (sweeps(Sweep::vt)) sum = sum + vt;
        if (sweep_ == Sweep::random || sweep_ == Sweep::continuous) {
            sum = 2 / (pi * diagonal) * sqrt(ut * ut + vt * vt);
        }
        return lamp.probability / pi * lamp.falloff(path.direction) * sum;
    }

private:
    static constexpr double diagonal = std::numbers::sqrt2;

    bool sweeps(Sweep plane) const { return sweep_ == plane || sweep_ == Sweep::mixed; }

    Sweep sweep_;
};

inline Arrival EmitterPlane::arrive(const Crossing& at, const CameraRay& ray, Mask active) const {
    if (!mixture_) return {active};
    const Lanes rate = mixture_->rate({light, at.direction, ray.direction, at.travel});
    return {active && rate > 0, jacobian(at) / rate};
}

}  // namespace coarea
