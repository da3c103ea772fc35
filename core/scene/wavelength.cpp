#include <coarea/scene/wavelength.hpp>

#include <algorithm>

namespace coarea {
namespace {

constexpr int bins = 340;
constexpr double bin_width = (Wavelength::longest - Wavelength::shortest) / bins;

// Each channel responds as a Gaussian band, held constant over each nanometre, of unit integral.
struct Responses {
    std::array<Rgb, bins> bands;
    std::array<double, bins + 1> cumulative{};  // of their mean

    Responses() {
        const Rgb centres{610, 540, 455}, widths{32, 32, 26};
        Rgb total;
        for (int bin = 0; bin < bins; ++bin) {
            const double middle = Wavelength::shortest + (bin + 0.5) * bin_width;
            for (int c = 0; c < 3; ++c) {
                bands[bin][c] = exp(-square((middle - centres[c]) / widths[c]) / 2);
            }
            total += bands[bin];
        }
        for (int bin = 0; bin < bins; ++bin) {
            bands[bin] *= Rgb{1 / total.r, 1 / total.g, 1 / total.b};
            cumulative[bin + 1] = cumulative[bin] + bands[bin].mean();
        }
    }
};

}  // namespace

Wavelength Wavelength::sample(double u) {
    static const Responses responses;
    const double target = u * responses.cumulative.back();
    const auto bin =
        std::ranges::lower_bound(responses.cumulative, target) - responses.cumulative.begin() - 1;
    const Rgb& band = responses.bands[bin];
    const double within = (target - responses.cumulative[bin]) / band.mean();
    return {shortest + (static_cast<double>(bin) + within) * bin_width, band / band.mean()};
}

}  // namespace coarea
