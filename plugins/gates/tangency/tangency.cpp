// The Jacobian of a shell, by finite differences, as a ray nears tangency. See docs/studies.md.
#include <coarea/kit/study.hpp>

namespace coarea {
namespace {

// For a ray along z, `delta` from the centre along x, with the shell's polar axis along y.
double jacobian(double t, double delta) {
    const auto point = [t](double mu, double phi) {
        const double sine = sqrt(1 - mu * mu);
        return Vec3{sine * std::sin(phi), mu, sine * std::cos(phi)} * t;
    };
    constexpr double h = 1e-5;
    const double phi = std::asin(delta / t);
    const Vec3 normal =
        cross(point(h, phi) - point(-h, phi), point(0, phi + h) - point(0, phi - h));
    return abs(normal.z) / (4 * h * h);
}

class Tangency final : public Gate {
public:
    Outcome judge(Bench& /*bench*/) const override {
        const double t = radius_(), delta = offset_();
        const bool crosses = delta < t;
        const double here = crosses ? jacobian(t, delta) : 0;
        Curve theory{"1 / (t sqrt(t^2 - delta^2))"}, kept{"finite differences, kept", false};
        Curve near{"1 / J"}, ray{"this ray", false};
        double error = 0;
        for (int i = 0; i < 64; ++i) {
            const double d = t * std::sin(pi / 2 * i / 66), closed = t * sqrt(t * t - d * d);
            error = max(error, abs(jacobian(t, d) / closed - 1));
            theory.add(d, 1 / closed);
            if (jacobian(t, d) >= cutoff_() * t * t) kept.add(d, 1 / jacobian(t, d));
        }
        for (int decade = 3; decade <= 7; ++decade) {
            const double gap = t * std::pow(10.0, -decade);
            near.add(gap, 1 / jacobian(t, t - gap));
        }
        const bool counts = crosses && here >= cutoff_() * t * t;
        ray.add(delta, counts ? 1 / here : 0);
        Outcome outcome =
            measured(crosses ? fmt::format("J is {:.6g}, and the crossings are {}", here,
                                           counts ? "kept" : "discarded")
                             : "the ray does not cross the shell",
                     Node::map({{"jacobian", here},
                                {"largest_error", error},
                                {"exponent", near.exponent()},
                                {"head_on_over_t2", jacobian(t, 0) / (t * t)}}),
                     {plot("A crossing's weight", {"offset delta"}, {"1 / J"}, {theory, kept, ray}),
                      plot("Near tangency", {"t - delta", true}, {"1 / J", true}, {near})});
        outcome.pictures = {{"section", section()}};
        return outcome;
    }

private:
    // The shell is blue where it is kept, and orange where it is discarded. The ray is white.
    Image section() const {
        constexpr int side = 192;
        const double t = radius_(), delta = offset_(), cutoff = cutoff_();
        const double pixel = 2.2 * std::max({1.5, t, delta}) / side;
        Image picture = Image::black(side, side);
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const double x = (side / 2.0 - row) * pixel, z = (column - side / 2.0) * pixel;
                const auto stroke = [&](double away) {
                    return max(0, 1 - abs(away) / (1.5 * pixel));
                };
                const double r = std::hypot(x, z);
                const Rgb shell = abs(z) < cutoff * r ? Rgb{1, 0.3, 0} : Rgb{0.1, 0.4, 1};
                picture.at(column, row) =
                    (shell * stroke(r - t) + Rgb::grey(stroke(x - delta))).as<float>();
            }
        }
        return picture;
    }

    NumberParameter radius_{this, "radius", 1, {1e-3, 1e3}, "The shell's radius, t."};
    NumberParameter offset_{this, "offset", 0.5, {0, 1e3}, "The ray's distance from the centre."};
    NumberParameter cutoff_{this, "cutoff", 0, {0, 1}, "Discards crossings below this cosine."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Tangency, "tangency", "A study: a shell's Jacobian near tangency.")
