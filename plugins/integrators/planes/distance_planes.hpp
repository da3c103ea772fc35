// Multiple scattering. Each piece of a light path, along w1, is given one more direction w2 by
// the phase function, and becomes two sheets: the plane of the two distances, and the cone of
// the second distance and the azimuth about w1. The plane is edge-on exactly where the cone is
// face-on, so their balance mixture has no edge-on case.
#pragma once

#include <coarea/kit/photon_path.hpp>
#include <coarea/kit/plane_sheet.hpp>
#include <coarea/kit/revolved_sheet.hpp>
#include <coarea/kit/sobol.hpp>

namespace coarea {

// The sum of the two sheets' densities times their Jacobians, without the phase function, which
// both have.
struct PairRate {
    Vec3f first;   // w1
    float cosine;  // w1 . w2

    // `first_density` is the cone's, of the first distance.
    Lanes operator()(const Crossing& at, const Vec3Lanes& camera, Lanes first_density) const {
        const Lanes plane = abs(dot(cross(first, at.direction), camera));
        const Lanes cone = at.travel * abs(cosine * at.cosine - dot(first, camera));
        return plane + 2 * pi * first_density * cone;
    }
};

class DistancePlane : public PlaneSheet {
public:
    DistancePlane(const Stage& stage, const Ray& ray, double length, const Vec3& second,
                  const FreeFlight<double>& flight)
        : PlaneSheet(stage, ray.origin, ray.direction, second),
          rate_{ray.direction.as<float>(), static_cast<float>(dot(ray.direction, second))},
          second_(second.as<float>()),
          length_(length),
          peak_(flight.peak()),
          sigma_(stage.scene.medium().sigma_t().mean()) {
        if (const auto& bounds = stage.scene.medium().bounds) {
            // A second leg is no longer than the box is deep along it.
            const Vec3 size = bounds->high - bounds->low;
            const double depth = 1 / std::max({abs(second.x) / size.x, abs(second.y) / size.y,
                                               abs(second.z) / size.z});
            patch_ = Quad::spanning(ray.origin, ray.direction * length, second * depth);
        }
    }

    bool may_cross(const Hull& rays) const { return !patch_ || rays.may_meet(*patch_); }

    template <class Visit>
    void cross(const CameraRay& ray, Seen /*seen*/, Lanes /*jacobian*/, const Visit& visit) const {
        Crossing at = meet(ray);
        at.inside = at.a > 0 && at.a < length_;
        at.travel = at.b;
        at.direction = second_.as<Lanes>();
        at.cosine = dot(second_, ray.direction);
        visit(at);
    }

    Arrival arrive(const Crossing& at, const CameraRay& ray, Mask active) const {
        const Lanes rate = rate_(at, ray.direction, peak_ * exp(-sigma_ * at.a));
        return {active && rate > 0, jacobian(at) / rate, at.a};
    }

private:
    PairRate rate_;
    Vec3f second_;
    float length_, peak_, sigma_;
    std::optional<Quad> patch_;
};

class DistanceCone : public RevolvedSheet {
public:
    // The mixture already bounds its weight at the silhouette.
    static constexpr bool curved = false;

    DistanceCone(const Stage& stage, const Ray& ray, double first_leg, double density,
                 double cosine)
        : RevolvedSheet(stage, ray.at(first_leg), ray.direction, {0, 0},
                        {cosine, sqrt(1 - square(cosine))}),
          rate_{ray.direction.as<float>(), static_cast<float>(cosine)},
          sine_(sqrt(1 - square(cosine))),
          first_leg_(first_leg),
          density_(density) {}

    Arrival arrive(const Crossing& at, const CameraRay& ray, Mask active) const {
        const Lanes rate = rate_(at, ray.direction, density_);
        return {active && rate > 0, at.travel * sine_ * abs(at.facing) / rate, first_leg_};
    }

private:
    PairRate rate_;
    float sine_, first_leg_, density_;
};

class DistancePlanes {
public:
    DistancePlanes(const Stage& stage, const PathSet& paths)
        : stage_(stage),
          paths_(paths),
          tracer_(stage.scene, paths),
          is_wanted_(!(paths & stage.scene.paths("L .* V V S* E")).empty()) {}

    template <class Sheets>
    void draw(SobolSampler& sampler, const Wavelength& wavelength, Sheets& sheets) const {
        if (!is_wanted_) return;
        const Medium& medium = stage_.scene.medium();
        for (const PhotonSegment& segment : tracer_.trace(sampler, wavelength)) {
            const PathSet::State state =
                paths_.step(paths_.step(segment.state, Alphabet::volume), Alphabet::volume);
            if (state == PathSet::dead || segment.fog.length() == 0) continue;
            const Ray ray{segment.ray.at(segment.fog.near), segment.ray.direction};
            const FreeFlight<double> flight(medium.sigma_t().mean(), segment.fog.length());
            const double u = sampler.next(), first_leg = flight.sample(sampler.next());
            const Vec3 second = medium.sample_phase(ray.direction, u, sampler.next());
            const auto add = [&](auto sheet) {
                sheet.power = (segment.power * medium.sigma_s).as<float>();
                sheet.state = state;
                sheet.dispersed = segment.dispersed;
                sheets.emplace_back(sheet);
            };
            add(DistancePlane(stage_, ray, segment.fog.length(), second, flight));
            add(DistanceCone(stage_, ray, first_leg, flight.density(first_leg),
                             dot(ray.direction, second)));
        }
    }

private:
    const Stage& stage_;
    PathSet paths_;
    PhotonTracer tracer_;
    bool is_wanted_;
};

}  // namespace coarea
