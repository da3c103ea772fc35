// The caustic of a glass ball in fog. Draw a point on a light and one ray toward the ball, in the
// plane of the axis from that point to the centre. Follow its reflection, or any number of chords
// through the glass, with Fresnel terms as weights. Then sweep the azimuth and the exit distance.
#include <coarea/kit/revolved_sheet.hpp>
#include <coarea/kit/sheet_integrator.hpp>

#include <map>

#include "branches.hpp"

namespace coarea {
namespace {

// The legs before the last, for one light and one ball.
struct Approach {
    Corridor to_ball, through_ball;
};

class HourglassSheet : public RevolvedSheet {
public:
    HourglassSheet(const Stage& stage, const Approach& approach, const Light& light,
                   const Vec3& origin, const Sphere& ball, const BallRay& ray, std::int64_t chords)
        : RevolvedSheet(stage, ball.center, normalize(ball.center - origin),
                        on_ball(ball.radius, ray.exit_normal(chords)),
                        Meridian::at_angle(ray.exit_direction(chords))),
          approach_(&approach),
          origin_(stage.local(origin)),
          first_(Meridian::at_angle(ray.polar)),
          first_leg_(ray.first_leg),
          radius_(ball.radius),
          ray_(ray),
          chords_(chords) {
        if (!light.quad) return;
        const Vec3 normal = frame().to_local(light.quad->normal);
        emitter_ = Vec3{normal.x * first_.r, normal.y * first_.r, normal.z * first_.z}.as<float>();
    }

    Arrival arrive(const Crossing& at, const CameraRay& /*ray*/, Mask active) const {
        const Lanes cosine = emitter_.z + emitter_.x * at.cos_azimuth + emitter_.y * at.sin_azimuth;
        Arrival arrival{active, max(cosine, 0), first_leg_};
        const auto& [to_ball, through_ball] = *approach_;
        if (!to_ball.is_clear() || !to_ball.is_all_fog()) {
            const Leg leg{origin_.as<Lanes>(), turned(first_.z, first_.r, at), first_leg_};
            arrival.open = to_ball.open(leg, arrival.open);
            arrival.fog_length = to_ball.fog_length(leg);
        }
        if (!through_ball.is_clear()) [[unlikely]] {
            arrival.open = open_chords(at, arrival.open);
        }
        return arrival;
    }

private:
    static Meridian on_ball(double radius, double normal) {
        return {radius * std::cos(normal), radius * std::sin(normal)};
    }

    [[gnu::noinline]] Mask open_chords(Crossing at, Mask open) const {
        for (std::int64_t chord = 0; chord < chords_ && any(open); ++chord) {
            const double normal = ray_.exit_normal(chord);
            const Meridian from = on_ball(radius_, normal);
            const Meridian along = Meridian::at_angle(normal + (ray_.turn - pi) / 2);
            open = approach_->through_ball.open(
                {placed(from.z, from.r, at), turned(along.z, along.r, at),
                 2 * radius_ * std::sin(-ray_.turn / 2)},
                open);
        }
        return open;
    }

    const Approach* approach_;
    Vec3f origin_;
    Meridian first_;  // the first leg's direction
    float first_leg_;
    Vec3f emitter_{0, 0, 1};  // its cosine is x cos(azimuth) + y sin(azimuth) + z
    double radius_;
    BallRay ray_;
    std::int64_t chords_;
};

class Hourglasses {
public:
    using Sheet = HourglassSheet;

    Hourglasses(const Stage& stage, const PathSet& paths)
        : stage_(stage),
          paths_(paths),
          pairs_(pairings(stage.scene)),
          table_(stage.scene, pairs_, paths) {
        for (const auto& [light, surface] : pairs_) {
            const auto& ball = std::get<Sphere>(stage.scene.surfaces()[surface].shape);
            const bool outside_fog = stage.sticks_out(ball) || stage.sticks_out(light->shape());
            approaches_.push_back({{stage,
                                    Hull(light->bounds(), ball),
                                    {light->position.surface, surface, outside_fog}},
                                   {stage, Hull(ball, ball), {surface, surface}}});
            if (sources_.empty() || sources_.back().surface != surface) {
                sources_.push_back({ball, surface});
            }
            source_of_.push_back(static_cast<int>(sources_.size()) - 1);
        }
    }

    const std::vector<Source>& sources() const { return sources_; }

    void draw(SobolSampler& sampler, const Wavelength& wavelength,
              std::vector<Sheet>& sheets) const {
        if (table_.empty()) return;
        const auto pick = table_.pick(sampler.next());
        const Light& light = *pairs_[pick.pairing].light;
        const Surface& surface = stage_.scene.surfaces()[pairs_[pick.pairing].surface];
        const auto& ball = std::get<Sphere>(surface.shape);
        const Vec3 origin = stage_.scene.sample_point(light, sampler);
        const BallRay ray(length(ball.center - origin), ball.radius,
                          surface.material.ior_at(wavelength), pick.incidence);

        std::int64_t chords = pick.chords;
        const bool is_last = chords == BranchTable::last_branch;
        const double share = is_last ? ray.share_from(chords) : ray.share(chords);
        if (share == 0) return;
        if (is_last) {
            // Roulette at each further bounce, with the reflectance as the chance of survival.
            chords +=
                static_cast<std::int64_t>(std::log(sampler.aside(0)) / std::log(ray.reflectance));
        }
        const PathSet::State state = after_scattering(paths_, light, surface, chords);
        if (state == PathSet::dead) return;
        Sheet& sheet = sheets.emplace_back(stage_, approaches_[pick.pairing], light, origin, ball,
                                           ray, chords);
        sheet.power =
            (light.peak_intensity() * (ray.solid_angle * share / pick.density)).as<float>();
        sheet.source = source_of_[pick.pairing];
        sheet.state = state;
        sheet.dispersed = surface.material.disperses();
    }

private:
    const Stage& stage_;
    PathSet paths_;
    std::vector<Pairing> pairs_;
    BranchTable table_;
    std::vector<Approach> approaches_;
    std::vector<Source> sources_;
    std::vector<int> source_of_;
};

class Hourglass final : public SheetIntegrator<Hourglasses> {
public:
    Coverage covers() const override { return sheets_over("L (R | T R* T) V S* E"); }

    // One ball at a time, lit from outside.
    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        std::map<int, std::vector<std::string>> lights;
        for (const auto& [light, surface] : pairings(scene)) {
            lights[surface].push_back("L<" + light->name + ">");
        }
        std::vector<std::string> ways;
        ways.reserve(lights.size());
        for (const auto& [surface, events] : lights) {
            ways.push_back(fmt::format("({0}) (R<{1}> | T<{1}> R<{1}>* T<{1}>) V S* E",
                                       join(events, "|"), scene.surfaces()[surface].name));
        }
        return ways.empty() ? declared.none() : scene.paths(join(ways, "|"));
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Hourglass, "hourglass", "A glass ball's caustic in fog, by revolved sheets.")
