#include "png_file.hpp"

#include <png.h>
#include <zlib.h>

#include "common/raw.hpp"
#include "common/srgb.hpp"

namespace coarea {
namespace {

// libpng's handlers must not return, and all that it allocates hangs from these two structures.
struct PngState {
    explicit PngState(bool for_writing) : writes(for_writing) {
        const auto fail = [](png_structp own, png_const_charp message) {
            const bool writing = *static_cast<bool*>(png_get_error_ptr(own));
            throw Error("{}{}",
                        writing ? "" : "truncated, damaged or of another format: ", message);
        };
        const auto ignore = [](png_structp, png_const_charp) {};  // warnings are not about pixels
        png = (writes ? png_create_write_struct : png_create_read_struct)(PNG_LIBPNG_VER_STRING,
                                                                          &writes, fail, ignore);
        info = png_create_info_struct(png);
        if (!info) throw std::bad_alloc();
    }
    PngState(const PngState&) = delete;
    PngState& operator=(const PngState&) = delete;
    ~PngState() {
        writes ? png_destroy_write_struct(&png, &info)
               : png_destroy_read_struct(&png, &info, nullptr);
    }

    bool writes;
    png_structp png;
    png_infop info;
};

}  // namespace

Image read_png(const std::string& file) {
    std::ifstream stream(file, std::ios::binary);
    require_good(stream);
    const PngState state(false);
    png_struct* const png = state.png;
    png_set_read_fn(png, &stream, [](png_structp own, png_bytep bytes, std::size_t size) {
        auto& source = *static_cast<std::ifstream*>(png_get_io_ptr(own));
        if (!source.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(size))) {
            png_error(own, "it ends too soon");
        }
    });
    png_read_info(png, state.info);
    const std::size_t width = png_get_image_width(png, state.info),
                      height = png_get_image_height(png, state.info);
    limits::require_picture(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_strip_alpha(png);
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, state.info);

    // Rows are allocated as they come, so a header alone cannot ask for much memory.
    std::vector<std::vector<Color<std::uint16_t>>> rows(height);
    for (int pass = 0; pass < passes; ++pass) {
        for (auto& row : rows) {
            row.resize(width);
            png_read_row(png, reinterpret_cast<png_bytep>(row.data()), nullptr);
        }
    }
    const std::vector<float> linear = srgb_decodings();
    Image picture{static_cast<int>(width), static_cast<int>(height)};
    picture.pixels.reserve(width * height);
    for (const auto& row : rows) {
        for (const auto& [r, g, b] : row) {
            picture.pixels.push_back({linear[r], linear[g], linear[b]});
        }
    }
    return picture;
}

void write_png(const std::string& file, int width, int height,
               const std::function<void(int y, std::uint8_t* row)>& fill) {
    std::ofstream stream(file, std::ios::binary);
    require_good(stream);
    const PngState state(true);
    png_struct* const png = state.png;
    const auto put = [](png_structp own, png_bytep bytes, std::size_t size) {
        write_raw(*static_cast<std::ofstream*>(png_get_io_ptr(own)), bytes, size);
    };
    png_set_write_fn(png, &stream, put, [](png_structp) {});
    png_set_IHDR(png, state.info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, state.info, PNG_sRGB_INTENT_PERCEPTUAL);
    // A search for longer matches, or for a better filter, finds little in noise.
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, state.info);
    std::vector<std::uint8_t> row(std::size_t{3} * width);
    for (int y = 0; y < height; ++y) {
        fill(y, row.data());
        png_write_row(png, row.data());
    }
    png_write_end(png, nullptr);
    stream.close();
    require_good(stream);
}

}  // namespace coarea
