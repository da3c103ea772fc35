// PGR: the bytes "PGR1"; width, height and passes as little-endian int32; then RGB means as
// little-endian float32, top row first. It holds nothing else, so it has no error bar.
#include <coarea/format.hpp>

#include <array>
#include <bit>
#include <filesystem>
#include <fstream>

namespace coarea {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Header {
    std::array<char, 4> magic{'P', 'G', 'R', '1'};
    std::int32_t width = 0, height = 0, passes = 0;
};

class Pgr final : public Format {
public:
    Film read(const std::string& file) const override {
        std::ifstream stream(file, std::ios::binary);
        Header header;
        if (!stream.read(reinterpret_cast<char*>(&header), sizeof header)) {
            throw Error("truncated: it is shorter than a PGR header");
        }
        if (header.magic != Header().magic) throw Error("not a PGR film: it must start with PGR1");
        if (header.width <= 0 || header.height <= 0 || header.passes < 0) {
            throw Error("its header gives {} x {} pixels and {} passes", header.width,
                        header.height, header.passes);
        }
        const auto pixels = static_cast<std::uint64_t>(header.width) * header.height;
        const std::uint64_t bytes = std::filesystem::file_size(file) - sizeof header;
        if (bytes / sizeof(Rgbf) != pixels || bytes % sizeof(Rgbf) != 0) {
            throw Error("{}: {} bytes of pixels do not make {} x {}",
                        bytes / sizeof(Rgbf) < pixels ? "truncated" : "too long", bytes,
                        header.width, header.height);
        }
        Film film{Image::black(header.width, header.height), {std::max(header.passes, 1)}};
        stream.read(reinterpret_cast<char*>(film.mean.pixels.data()),
                    static_cast<std::streamsize>(bytes));
        if (!stream) throw Error("{}", std::generic_category().message(errno));
        return film;
    }

    void write(const Film& film, const std::string& file) const override {
        if (film.total_passes() > std::numeric_limits<std::int32_t>::max()) {
            throw Error("PGR cannot count {} passes; use EXR", film.total_passes());
        }
        const Header header{.width = film.mean.width,
                            .height = film.mean.height,
                            .passes = static_cast<std::int32_t>(film.total_passes())};
        std::ofstream stream(file, std::ios::binary);
        stream.write(reinterpret_cast<const char*>(&header), sizeof header);
        stream.write(reinterpret_cast<const char*>(film.mean.pixels.data()),
                     static_cast<std::streamsize>(film.mean.pixels.size() * sizeof(Rgbf)));
        stream.close();
        if (!stream) throw Error("{}", std::generic_category().message(errno));
    }
};

}  // namespace
}  // namespace coarea

COAREA_PLUGIN(coarea::Pgr, "pgr", "Raw float32 means and the pass count.")
