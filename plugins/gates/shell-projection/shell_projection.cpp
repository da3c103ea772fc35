// Shells of unit power, seen by parallel rays. See docs/studies.md.
#include <coarea/kit/study.hpp>

namespace coarea {
namespace {

constexpr int side = 64, rings = 32;
constexpr double reach = 1.6;  // half the picture's width; the mean radius is 1
constexpr double pixel = 2 * reach / side, ring_width = reach / rings;
constexpr int pooled_samples = 256;  // per pixel, so that the figures are as sharp for few shells

struct Projection {
    Image picture = Image::black(side, side);                   // of the first `samples` shells
    std::vector<double> energies = std::vector<double>(rings);  // in each ring, of all of them

    double energy() const { return std::accumulate(energies.begin(), energies.end(), 0.0); }
};

class ShellProjection final : public Gate {
public:
    Outcome judge(Bench& /*bench*/) const override {
        const Projection shared = project(true), own = project(false);
        Curve theory{"theory"}, correlated{"correlated", false}, independent{"independent", false};
        double inside = 0, error = 0;
        for (int ring = 0; ring < rings; ++ring) {
            const double near = ring * ring_width, far = near + ring_width, rho = (near + far) / 2;
            const double area = 2 * pi * rho * ring_width;
            theory.add(rho, (energy_within(far) - energy_within(near)) / area);
            correlated.add(rho, shared.energies[ring] / area);
            independent.add(rho, own.energies[ring] / area);
            inside += own.energies[ring];
            error = max(error, abs(inside - energy_within(far)));
        }
        Outcome outcome =
            measured(fmt::format("the energy is {:.4f} correlated and {:.4f} independent",
                                 shared.energy(), own.energy()),
                     Node::map({{"correlated_energy", shared.energy()},
                                {"independent_energy", own.energy()},
                                {"one_less_cutoff", 1 - cutoff_()},
                                {"profile_error", error}}),
                     {plot("Radial profile", {"distance from the centre"}, {"I"},
                           {theory, correlated, independent})});
        outcome.pictures = {{"correlated", shared.picture}, {"independent", own.picture}};
        return outcome;
    }

private:
    double radius(double u) const { return 1 + spread_() * (2 * u - 1); }

    // The integral of I = 1 / (2 pi t sqrt(t^2 - rho^2)) over a disc, averaged over the radii t.
    double energy_within(double rho) const {
        constexpr int steps = 256;
        double sum = 0;
        for (int i = 0; i < steps; ++i) {
            sum += 1 - sqrt(max(square(cutoff_()), 1 - square(rho / radius((i + 0.5) / steps))));
        }
        return sum / steps;
    }

    Projection project(bool correlated) const {
        const std::int64_t shown = samples_(), all = std::max<std::int64_t>(shown, pooled_samples);
        const double cutoff = cutoff_(), least = radius(0), span = radius(1) - least;
        const double gain = pi * std::exp2(exposure_()) / shown;  // a unit shell's centre is 1/2
        PlainSampler sampler(derive(seed_(), correlated ? 0 : 1));
        Projection result;
        for (std::int64_t n = 0; n < all; ++n) {
            const double common = sampler.next();
            for (int i = 0; i < side * side; ++i) {
                const int column = i % side, row = i / side;
                const double t = least + span * (correlated ? common : sampler.next());
                const double x = (column + sampler.next()) * pixel - reach;
                const double y = (row + sampler.next()) * pixel - reach;
                const double depth_squared = t * t - x * x - y * y;
                if (depth_squared <= square(cutoff * t)) continue;
                const double cosine = sqrt(depth_squared) / t;
                const double weight = 2 / (4 * pi * t * t * cosine);  // of two crossings
                const auto ring = static_cast<int>(sqrt(x * x + y * y) / ring_width);
                result.energies[ring] += weight * pixel * pixel / all;
                if (n < shown) result.picture.pixels[i] += Rgb::grey(weight * gain).as<float>();
            }
        }
        return result;
    }

    IntegerParameter samples_{this, "samples", 16, {1, 65536}, "Shells for each pixel."};
    NumberParameter spread_{this, "spread", 0.25, {0, 0.5}, "Radii are uniform in 1 +- this."};
    NumberParameter cutoff_{this, "cutoff", 0, {0, 1}, "Discards crossings below this cosine."};
    NumberParameter exposure_{this, "exposure", 0, {-20, 20}, "Stops, for both pictures."};
    IntegerParameter seed_{this, "seed", 0, {0}, "Of the random numbers."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::ShellProjection, "shell-projection",
              "A study: shells seen correlated and independent.")
