// The caustics of glass and mirror balls in fog. Draw an axis through a ball's centre, and one ray
// in a plane of that axis. Follow its reflection, or any number of chords through the glass, with
// Fresnel terms as weights. Then sweep the azimuth and the exit distance. See docs/hourglass.md.
#include <coarea/kit/sheet_integrator.hpp>

#include "hourglasses.hpp"

namespace coarea {
namespace {

class Hourglass final : public SheetParameters {
public:
    Coverage covers() const override {
        return sheets_over(seeding() == Seeding::light
                               ? "(L M? (M | R | T R* T) | P M? (M | R | T R* T)+) M? V S* E"
                               : "A M? (M | R | T R* T) M? V S* E",
                           staged_scenes);
    }

    PathSet reach(const Scene& scene, const PathSet& declared) const override {
        const std::vector<Route> all = routes(scene, seeding() != Seeding::light);
        return staged_paths(scene,
                            {declared.alphabet(), paths_along(scene, all, *declared.alphabet())},
                            has_routes);
    }

    std::unique_ptr<Job> start(const Task& task) const override {
        return std::make_unique<SheetJob<Hourglasses>>(*this, task, seeding());
    }

private:
    Seeding seeding() const {
        return seed_() == "light"   ? Seeding::light
               : seed_() == "entry" ? Seeding::entry
                                    : Seeding::exit;
    }

    ChoiceParameter seed_{this,
                          "seed",
                          {"light", "entry", "exit"},
                          "The point that the axis runs through: on the light, or where the ray "
                          "enters or leaves the ball. The last two need area lights."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Hourglass, "hourglass", "The caustics of balls in fog, by revolved sheets.")
