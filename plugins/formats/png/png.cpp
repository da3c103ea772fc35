// PNG: 8-bit sRGB, for looking at. Radiance is exposed automatically and rolled off by x / (1 + x).
// Negative values are black, and a pixel that is not finite is magenta.
// It is read only as a picture, never as a film.
#include <coarea/format.hpp>
#include <coarea/kit/exposure.hpp>

#include <array>

#include "png_file.hpp"

namespace coarea {
namespace {

class SrgbTable {
public:
    SrgbTable() {
        for (int i = 0; i <= steps; ++i) {
            const double coded = srgb_encoded(static_cast<double>(i) / steps);
            codes_[i] = static_cast<std::uint8_t>(std::lround(255 * coded));
        }
    }
    std::uint8_t operator()(double linear) const {
        return codes_[static_cast<int>(min(linear, 1) * steps)];
    }

private:
    static constexpr int steps = 1 << 15;
    std::array<std::uint8_t, steps + 1> codes_{};
};

class Png final : public Format {
public:
    Film read(const std::string& /*file*/) const override {
        throw Error(
            "a PNG is tone-mapped to 8 bits and holds no radiance; use the EXR, PFM or PGR");
    }

    Image read_picture(const std::string& file) const override { return read_png(file); }

    double seconds_per_pixel() const override { return 6e-8; }

    bool writes_films() const override { return true; }
    void write(const Film& film, const std::string& file) const override {
        const Image& image = film.mean;
        const bool mapped = tone_() != "none";
        const double gain = std::exp2(exposure_()) * (mapped ? automatic_exposure(image) : 1);
        const SrgbTable encode;
        write_png(file, image.width, image.height, [&](int y, std::uint8_t* row) {
            for (int x = 0; x < image.width; ++x) {
                const Rgb pixel = image.at(x, y).as<double>();
                const bool finite = std::isfinite(pixel.sum());
                for (const double value : {pixel.r, pixel.g, pixel.b}) {
                    const double exposed = finite ? max(value * gain, 0) : 0;
                    *row++ = encode(mapped ? rolled_off(exposed) : exposed);
                }
                if (!finite) row[-3] = row[-1] = 255;
            }
        });
    }

private:
    NumberParameter exposure_{this, "exposure", 0, {-100, 100}, "Stops to brighten by."};
    ChoiceParameter tone_{this,
                          "tone",
                          {"auto", "none"},
                          "auto exposes radiance and rolls off its highlights; none takes linear "
                          "display colours from 0 to 1, and only encodes them as sRGB."};
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Png, "png",
              "An sRGB picture: a tone-mapped film for looking at, or a texture.")
