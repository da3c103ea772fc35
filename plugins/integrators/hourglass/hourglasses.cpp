#include "hourglasses.hpp"

#include <coarea/kit/specular.hpp>

namespace coarea {
namespace {

std::vector<Route> lit_routes(const Scene& scene, const PathSet& paths, Seeding seeding) {
    std::vector<Route> found = routes(scene, seeding != Seeding::light);
    std::erase_if(found, [&](const Route& route) {
        return route.state_arriving(scene, paths) == PathSet::dead || !route.may_carry_light(scene);
    });
    return found;
}

Meridian step(Meridian from, Meridian direction, double length) {
    return {from.z + direction.z * length, from.r + direction.r * length};
}

}  // namespace

// One draw's tree of branches. Every ray that leaves a ball makes sheets.
class Hourglasses::Walk {
public:
    struct Photon {
        Trail trail;
        int ball;  // that it meets, or has left
        PathSet::State state;
        Rgb power;
        Rgb share = Rgb::grey(1);  // of that, for the balls after the first and their roulette
        bool dispersed = false;
        std::int64_t depth = 0;
    };

    Walk(const Hourglasses& family, const SobolSampler& sampler, const Wavelength& wavelength,
         std::vector<Sheet>& sheets)
        : family_(family),
          scene_(family.stage_.scene),
          paths_(family.paths_),
          sampler_(sampler),
          wavelength_(wavelength),
          sheets_(sheets) {}

    void run(Photon photon, const BallRay& ray, std::int64_t chords) {
        if (!pass(photon, ray, chords)) return;
        for (;;) {
            emit(photon);
            if (const auto next = advance(photon)) split(photon, *next);
            if (pending_.empty()) return;
            photon = std::move(pending_.back());
            pending_.pop_back();
        }
    }

    // Where a ray meets or leaves a ball of the trail.
    Meridian on_ball(const Trail& trail, int ball, double normal) const {
        return step(centre(trail, ball), Meridian::at_angle(normal), ball_of(scene_, ball).radius);
    }

private:
    // A branch weaker than this, against its draw, plays roulette.
    static constexpr double faint = 0.25;

    Meridian centre(const Trail& trail, int ball) const {
        return {dot(ball_of(scene_, ball).center - trail.pivot, trail.axis), 0};
    }

    // Takes the photon along one branch of its ball. False if the transport has no use for that.
    bool pass(Photon& photon, const BallRay& ray, std::int64_t chords) const {
        const Surface& surface = scene_.surfaces()[photon.ball];
        photon.state = state_leaving(paths_, photon.state, surface, chords);
        if (photon.state == PathSet::dead) return false;
        photon.dispersed |= surface.material.disperses();

        Trail& trail = photon.trail;
        const Corridor& through = family_.balls_.at(photon.ball).corridors.at(photon.ball);
        for (std::int64_t chord = 0; chord < chords && !through.is_clear(); ++chord) {
            const double normal = ray.exit_normal(chord);
            const double length = 2 * ball_of(scene_, photon.ball).radius * std::sin(-ray.turn / 2);
            trail.inner.push_back({{on_ball(trail, photon.ball, normal),
                                    Meridian::at_angle(normal + (ray.turn - pi) / 2), length},
                                   &through,
                                   false});
        }
        trail.start = on_ball(trail, photon.ball, ray.exit_normal(chords));
        trail.direction = Meridian::at_angle(ray.exit_direction(chords));
        return true;
    }

    void emit(const Photon& photon) {
        const auto add = [&]<class Kind>(std::in_place_type_t<Kind> kind, PathSet::State leaving,
                                         const Rgb& tint, int source, const auto&... bounce) {
            const PathSet::State state = paths_.step(leaving, Alphabet::volume);
            if (state == PathSet::dead) return;
            Kind& sheet =
                std::get<Kind>(sheets_.emplace_back(kind, family_.stage_, photon.trail, bounce...));
            sheet.power = (photon.power * photon.share * tint).as<float>();
            sheet.state = state;
            sheet.source = source;
            sheet.dispersed = photon.dispersed;
        };
        const Ball& ball = family_.balls_.at(photon.ball);
        add(std::in_place_type<HourglassSheet>, photon.state, Rgb::grey(1), ball.source);
        for (const auto& [bounce, source] : ball.bounces) {
            add(std::in_place_type<ReflectedSheet>,
                paths_.step(photon.state, bounce.surface->reflection),
                bounce.surface->material.color, source, bounce);
        }
    }

    // Moves the photon to the next ball of the line, if its ray meets one.
    std::optional<BallRay> advance(Photon& photon) const {
        Trail& trail = photon.trail;
        const auto [wz, wr] = trail.direction;
        int next = no_surface;
        double gap = infinity, sine = 0;
        for (const int ball : trail.route->line) {
            if (ball == photon.ball) continue;
            const double radius = ball_of(scene_, ball).radius;
            const double z = trail.start.z - centre(trail, ball).z, r = trail.start.r;
            const double miss = wz * r - wr * z;
            if (abs(miss) >= radius) continue;
            const double distance = -(wz * z + wr * r) - sqrt(square(radius) - square(miss));
            if (distance <= 0 || distance >= gap) continue;
            next = ball;
            gap = distance;
            sine = miss / radius;
        }
        if (next == no_surface) return std::nullopt;
        const Corridor& between = family_.balls_.at(photon.ball).corridors.at(next);
        trail.inner.push_back({{trail.start, trail.direction, gap}, &between, true});
        photon.ball = next;
        ++photon.depth;
        BallRay ray(scene_.surfaces()[next].material, wavelength_, std::asin(sine));
        ray.heading = std::atan2(wr, wz);
        return ray;
    }

    void split(const Photon& photon, const BallRay& ray) {
        const auto follow = [&](std::int64_t chords, Rgb share) {
            if (!survives(share, photon.depth)) return;
            Photon branch = photon;
            branch.share = share;
            if (pass(branch, ray, chords)) pending_.push_back(std::move(branch));
        };
        const Rgb arriving = photon.share * scene_.surfaces()[photon.ball].material.color;
        follow(0, arriving * ray.reflectance);
        Rgb inside = arriving * (1 - ray.reflectance);
        for (std::int64_t chords = 1; survives(inside, photon.depth + chords); ++chords) {
            follow(chords, inside * (1 - ray.reflectance));
            inside *= ray.reflectance;
        }
    }

    bool survives(Rgb& share, std::int64_t depth) {
        const double chance = survival(share.peak() / faint, depth);
        if (sampler_.aside(++spins_) >= chance) return false;
        share *= 1 / chance;
        return true;
    }

    const Hourglasses& family_;
    const Scene& scene_;
    const PathSet& paths_;
    const SobolSampler& sampler_;
    const Wavelength& wavelength_;
    std::vector<Sheet>& sheets_;
    std::vector<Photon> pending_;
    std::uint64_t spins_ = 0;  // of the roulette. Label 0 is the first ball's
};

Hourglasses::Hourglasses(const Stage& stage, const PathSet& paths, Seeding seeding)
    : stage_(stage),
      paths_(paths),
      seeding_(seeding),
      routes_(lit_routes(stage.scene, paths, seeding)),
      table_(stage.scene, routes_, paths) {
    const std::vector<int> mirrors = flat_mirrors(stage.scene);
    for (const Route& route : routes_) {
        approaches_.emplace_back(stage, route, seeding != Seeding::light);
        for (const int from : route.line) {
            const Source source = source_at(stage.scene, from);
            const auto [found, is_new] = balls_.try_emplace(from);
            Ball& ball = found->second;
            for (const int to : route.line) {
                if (ball.corridors.contains(to)) continue;
                ball.corridors.emplace(to, corridor_between(stage, source, to));
            }
            if (!is_new) continue;
            ball.source = add_source(from);
            for (const int mirror : mirrors) {
                ball.bounces.emplace_back(Bounce(stage, source, mirror), add_source(mirror));
            }
        }
    }
}

int Hourglasses::add_source(int surface) {
    const auto index = std::ranges::find(sources_, surface, &Source::surface) - sources_.begin();
    if (index == std::ssize(sources_)) sources_.push_back(source_at(stage_.scene, surface));
    return static_cast<int>(index);
}

void Hourglasses::draw(const BranchTable::Pick& pick, SobolSampler& sampler,
                       const Wavelength& wavelength, std::vector<Sheet>& sheets) const {
    const Scene& scene = stage_.scene;
    const Route& route = routes_[pick.route];
    const Sphere& ball = ball_of(scene, route.ball);
    const Material& material = scene.surfaces()[route.ball].material;
    BallRay ray(material, wavelength, pick.incidence);

    std::int64_t chords = pick.chords;
    const bool is_last = chords == BranchTable::last_branch;
    const double share = is_last ? ray.share_from(chords) : ray.share(chords);
    if (share == 0) return;
    if (is_last) {
        // Roulette at each further bounce, with the reflectance as the chance of survival.
        chords += static_cast<std::int64_t>(std::log(sampler.aside(0)) / std::log(ray.reflectance));
    }

    Seed seed{};
    if (seeding_ == Seeding::light) {
        const Vec3 origin = scene.sample_point(route.seen, sampler);
        // No ray from an image inside the ball meets the ball from outside.
        if (length(ball.center - origin) <= ball.radius) return;
        seed = seed_at_light(route.seen, origin, ball, pick.incidence);
    } else {
        const double u = sampler.next(), v = sampler.next();
        seed = seed_on_ball(route.seen, ball, ray, seeding_ == Seeding::exit ? chords : 0, u, v);
    }
    ray.heading = seed.heading;

    Walk walk(*this, sampler, wavelength, sheets);
    Trail trail{&route, &approaches_[pick.route], ball.center, seed.axis};
    const Meridian heading = Meridian::at_angle(seed.heading);
    const Meridian entry = walk.on_ball(trail, route.ball, ray.exit_normal(0));
    trail.first = {step(entry, heading, -seed.first_leg), heading, seed.first_leg};
    walk.run({std::move(trail), route.ball, route.state_arriving(scene, paths_),
              seed.power * material.color * (share / pick.density)},
             ray, chords);
}

}  // namespace coarea
