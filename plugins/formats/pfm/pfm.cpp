// PFM: the text "PF" (RGB) or "Pf" (grey), width, height and a scale; one white-space byte; then
// float32 rows, bottom row first. A negative scale means little-endian, and its size multiplies
// the values. It has no pass count and no error bar.
#include <coarea/format.hpp>

#include <iomanip>

#include "common/raw.hpp"

namespace coarea {
namespace {

class Pfm final : public Format {
public:
    Film read(const std::string& file) const override {
        std::ifstream stream(file, std::ios::binary);
        std::string magic;
        stream >> std::setw(3) >> magic;
        if (magic != "PF" && magic != "Pf") {
            throw Error("not a PFM film: it must start with PF or Pf");
        }
        int width = 0, height = 0;
        float scale = 0;
        stream >> width >> height >> scale;
        if (stream.get() == '\r' && stream.peek() == '\n') stream.get();
        if (stream.eof()) throw Error("truncated: it ends within its header");
        if (!stream || scale == 0) {
            throw Error("its header must give a width, a height and a scale other than 0");
        }
        const std::size_t channels = magic == "PF" ? 3 : 1;
        require_pixels(stream, file, width, height, channels * sizeof(float));

        Film film{Image::black(width, height), {1}};
        std::vector<std::uint32_t> row(channels * width);
        const auto value = [&](std::size_t i) {
            return std::bit_cast<float>(scale < 0 ? row[i] : __builtin_bswap32(row[i])) *
                   abs(scale);
        };
        for (int y = height - 1; y >= 0; --y) {
            read_raw(stream, row.data(), row.size());
            for (int x = 0; x < width; ++x) {
                const std::size_t i = channels * x;
                film.mean.at(x, y) = channels == 1 ? Rgbf::grey(value(i))
                                                   : Rgbf{value(i), value(i + 1), value(i + 2)};
            }
        }
        return film;
    }

    Image read_picture(const std::string& file) const override { return read(file).mean; }

    bool writes_films() const override { return true; }
    void write(const Film& film, const std::string& file) const override {
        const Image& mean = film.mean;
        std::ofstream stream(file, std::ios::binary);
        stream << fmt::format("PF\n{} {}\n-1.0\n", mean.width, mean.height);
        for (int y = mean.height - 1; y >= 0; --y) write_raw(stream, &mean.at(0, y), mean.width);
        stream.close();
        require_good(stream);
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Pfm, "pfm", "Portable float map: float32 means and nothing else.")
