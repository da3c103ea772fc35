// Multiple scattering. Each piece of a light path, along w1, is given one more direction w2, and
// becomes the plane of the two distances. Now and then it also becomes the cone of the second
// distance and the azimuth about w1. The plane is edge-on exactly where the cone is face-on, so
// their balance mixture has no edge-on case.
#pragma once

#include <coarea/kit/photon_path.hpp>
#include <coarea/kit/plane_sheet.hpp>
#include <coarea/kit/revolved_sheet.hpp>
#include <coarea/kit/sobol.hpp>

#include <bit>

namespace coarea {

// How the sheets of one piece are drawn.
struct Piece {
    static constexpr double cone_chance = 0.25;  // cones cost more, and only guard the planes
    static constexpr double eyeward = 0.5;  // the chance that w2 follows the phase about `to_eye`

    Ray ray;  // from where it enters the fog
    double length;
    Vec3 to_eye;
    const Medium* medium;

    FreeFlight<double> flight() const { return {medium->sigma_t().mean(), length}; }
};

// The two sheets' densities times their Jacobians, summed, over the first scattering's phase.
class PairRate {
public:
    PairRate(const Piece& piece, double cosine)
        : first_(piece.ray.direction.as<float>()),
          to_eye_(piece.to_eye.as<float>()),
          g_(piece.medium->g),
          cosine_(cosine),
          eyeward_(Piece::eyeward / piece.medium->phase(cosine)) {}

    // These take one w2 for all lanes, or one each.
    template <class T>
    T plane_density(const Vector<T>& second) const {
        return float{1 - Piece::eyeward} + eyeward_ * henyey_greenstein(g_, dot(to_eye_, second));
    }
    // `first_density` is the cone's, of the first distance.
    template <class T>
    Lanes operator()(const Vector<T>& second, const T& density, const Crossing& at,
                     const Vec3Lanes& camera, Lanes first_density) const {
        const Lanes plane = abs(dot(cross(first_, second), camera));
        const Lanes cone = at.travel * abs(cosine_ * at.cosine - dot(first_, camera));
        return density * plane + 2 * pi * Piece::cone_chance * first_density * cone;
    }

private:
    Vec3f first_, to_eye_;
    float g_, cosine_, eyeward_;
};

class DistancePlane : public PlaneSheet {
public:
    DistancePlane(const Stage& stage, const Piece& piece, const Vec3& second)
        : PlaneSheet(stage, piece.ray.origin, piece.ray.direction, second),
          rate_(piece, dot(piece.ray.direction, second)),
          second_(second.as<float>()),
          density_(rate_.plane_density(second_)),
          length_(piece.length),
          peak_(piece.flight().peak()),
          sigma_(piece.medium->sigma_t().mean()) {
        if (const auto& bounds = stage.scene.medium().bounds) {
            // A second leg is no longer than the box is deep along it.
            const Vec3 size = bounds->high - bounds->low;
            const double depth = 1 / std::max({abs(second.x) / size.x, abs(second.y) / size.y,
                                               abs(second.z) / size.z});
            patch_ = Quad::spanning(piece.ray.origin, piece.ray.direction * piece.length,
                                    second * depth);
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
        const Lanes rate = rate_(second_, density_, at, ray.direction, peak_ * exp(-sigma_ * at.a));
        return {active && rate > 0, jacobian(at) / rate, at.a};
    }

private:
    PairRate rate_;
    Vec3f second_;
    float density_, length_, peak_, sigma_;
    std::optional<Quad> patch_;
};

class DistanceCone : public RevolvedSheet {
public:
    // The mixture already bounds its weight at the silhouette.
    static constexpr bool curved = false;

    DistanceCone(const Stage& stage, const Piece& piece, double first_leg, double cosine)
        : RevolvedSheet(stage, piece.ray.at(first_leg), piece.ray.direction, {0, 0},
                        {cosine, sqrt(1 - square(cosine))}),
          rate_(piece, cosine),
          sine_(sqrt(1 - square(cosine))),
          first_leg_(first_leg),
          density_(piece.flight().density(first_leg)) {}

    Arrival arrive(const Crossing& at, const CameraRay& ray, Mask active) const {
        const Lanes rate =
            rate_(at.direction, rate_.plane_density(at.direction), at, ray.direction, density_);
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
          is_wanted_(!(paths & stage.scene.paths("L .* V V S* E")).empty()),
          thinning_(sqrt(static_cast<double>(stage.scene.camera().frame().area()) / 50)) {}

    int draws_per_pass() const {
        return is_wanted_
                   ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(min(thinning_, 64))))
                   : 1;
    }

    template <class Sheets>
    void draw(SobolSampler& sampler, const Wavelength& wavelength, Sheets& sheets) const {
        if (!is_wanted_) return;
        const Medium& medium = stage_.scene.medium();
        const std::vector<PhotonSegment> segments = tracer_.trace(sampler, wavelength);
        for (const PhotonSegment& segment : segments) {
            const PathSet::State state =
                paths_.step(paths_.step(segment.state, Alphabet::volume), Alphabet::volume);
            if (state == PathSet::dead || segment.fog.length() == 0) continue;
            const Piece piece = piece_of(segment);
            const Vec3& first = piece.ray.direction;
            const double strength = 4 * pi * segment.power.peak() / segments[0].power.peak();

            // On a large film a sheet costs far more to gather than to draw, so roulette keeps it
            // in proportion to its weight, as guessed from the camera's side.
            const auto add = [&](double weight, const auto& make) {
                const double chance = min(1, (0.25 + strength * weight) / thinning_);
                if (sampler.next() >= chance) return;
                auto sheet = make();
                sheet.power = (segment.power * medium.sigma_s / chance).template as<float>();
                sheet.state = state;
                sheet.dispersed = segment.dispersed;
                sheets.emplace_back(sheet);
            };
            const Vec3 about = sampler.next() < Piece::eyeward ? piece.to_eye : first;
            const double u = sampler.next(), turn = sampler.next();
            const Vec3 second = medium.sample_phase(about, u, turn);
            const double rate = PairRate(piece, dot(first, second)).plane_density(second) *
                                (abs(dot(cross(first, second), piece.to_eye)) + 0.05);
            add(medium.phase(dot(second, piece.to_eye)) / rate,
                [&] { return DistancePlane(stage_, piece, second); });

            const double luck = sampler.next() / Piece::cone_chance;
            if (luck >= 1) continue;
            const double cosine = dot(first, medium.sample_phase(first, u, turn));
            const double nearest =
                std::cos(std::acos(cosine) - std::acos(dot(first, piece.to_eye)));
            add(2 * medium.phase(nearest) / sqrt(1 - square(cosine)),
                [&] { return DistanceCone(stage_, piece, piece.flight().sample(luck), cosine); });
        }
    }

private:
    Piece piece_of(const PhotonSegment& segment) const {
        const Camera& camera = stage_.scene.camera();
        const Medium& medium = stage_.scene.medium();
        const Ray ray{segment.ray.at(segment.fog.near), segment.ray.direction};
        const Vec3 middle = ray.at(min(segment.fog.length(), 1 / medium.sigma_t().mean()) / 2);
        return {ray, segment.fog.length(),
                camera.orthographic ? -camera.forward : normalize(camera.position - middle),
                &medium};
    }

    const Stage& stage_;
    PathSet paths_;
    PhotonTracer tracer_;
    bool is_wanted_;
    double thinning_;
};

}  // namespace coarea
