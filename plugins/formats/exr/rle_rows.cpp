#include "rle_rows.hpp"

#include <openexr.h>

#include <bit>
#include <fstream>
#include <span>

namespace coarea {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Rgbf) == 3 * sizeof(float));

void require_done(exr_result_t result) {
    if (result != EXR_ERR_SUCCESS) throw Error("{}", exr_get_default_error_message(result));
}

exr_context_initializer_t quiet_options() {
    exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
    options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    return options;
}

// An open file, and the pipeline that codes its rows.
template <class Pipeline, auto Destroy>
struct Session {
    Session() = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() {
        if (pipeline.channels) Destroy(context, &pipeline);
        if (context) exr_finish(&context);
    }

    exr_context_t context = nullptr;
    Pipeline pipeline{};
};

// Lays a channel's row over one colour of an image's row. Null if the channel is not wanted.
template <class Value>
Value* lay_out(exr_coding_channel_info_t& channel, const Planes<Value>& planes, int row) {
    channel.user_data_type = EXR_PIXEL_FLOAT;
    channel.user_bytes_per_element = sizeof(float);
    channel.user_pixel_stride = sizeof(Rgbf);
    channel.user_line_stride = static_cast<int>(sizeof(Rgbf)) * channel.width;
    const auto plane = planes.find(channel.channel_name);
    return plane == planes.end() ? nullptr : plane->second + std::int64_t{3} * channel.width * row;
}

// The library keeps no cause for a failed write, so it writes through this.
struct Destination {
    static std::int64_t write(exr_const_context_t /*context*/, void* self, const void* bytes,
                              std::uint64_t size, std::uint64_t offset,
                              exr_stream_error_func_ptr_t /*report*/) {
        auto& [stream, failure] = *static_cast<Destination*>(self);
        stream.seekp(static_cast<std::streamoff>(offset));
        stream.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size)).flush();
        if (!stream && !failure) failure.assign(errno, std::generic_category());
        return stream ? static_cast<std::int64_t>(size) : -1;
    }

    std::ofstream stream;
    std::error_code failure;
};

void write_header(exr_context_t context, const Planes<const float>& planes, int width, int height,
                  const Node& attributes) {
    int part = 0;
    require_done(exr_set_longname_support(context, 1));
    require_done(exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part));
    require_done(
        exr_initialize_required_attr_simple(context, part, width, height, EXR_COMPRESSION_RLE));
    for (const auto& [name, plane] : planes) {
        require_done(exr_add_channel(context, part, name.c_str(), EXR_PIXEL_FLOAT,
                                     EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    for (const Node& attribute : attributes.entries()) {
        const char* name = attribute.key().c_str();
        require_done(
            attribute.kind() == Node::Kind::number
                ? exr_attr_set_int(context, part, name, static_cast<int>(attribute.integer()))
                : exr_attr_set_string(context, part, name, attribute.text().c_str()));
    }
    require_done(exr_write_header(context));
}

// Fills in a row as the file holds it uncompressed: channel by channel, in the order of their
// names. Returns whether run lengths could shorten it much, which they do only where it is black.
bool gather_row(const Planes<const float>& planes, int width, int y, std::vector<float>& row) {
    std::size_t zeros = 0;
    float* out = row.data();
    for (const auto& [name, plane] : planes) {
        const float* in = plane + std::int64_t{3} * width * y;
        for (int x = 0; x < width; ++x, in += 3) {
            *out++ = *in;
            zeros += *in == 0;
        }
    }
    return zeros > row.size() / 16;
}

void write_rows(const std::string& file, const Planes<const float>& planes, int width, int height,
                const Node& attributes, Destination& destination) {
    exr_context_initializer_t options = quiet_options();
    options.user_data = &destination;
    options.write_fn = Destination::write;
    Session<exr_encode_pipeline_t, exr_encoding_destroy> session;
    auto& [context, encoder] = session;
    require_done(exr_start_write(&context, file.c_str(), EXR_WRITE_FILE_DIRECTLY, &options));
    write_header(context, planes, width, height, attributes);

    std::vector<float> row(planes.size() * width);
    for (int y = 0; y < height; ++y) {
        // The format takes a row of its full size to be uncompressed.
        if (!gather_row(planes, width, y, row)) {
            require_done(
                exr_write_scanline_chunk(context, 0, y, row.data(), row.size() * sizeof(float)));
            continue;
        }
        exr_chunk_info_t chunk{};
        require_done(exr_write_scanline_chunk_info(context, 0, y, &chunk));
        require_done((encoder.channels ? exr_encoding_update : exr_encoding_initialize)(
            context, 0, &chunk, &encoder));
        for (auto& channel : std::span(encoder.channels, encoder.channel_count)) {
            channel.encode_from_ptr =
                reinterpret_cast<const std::uint8_t*>(lay_out(channel, planes, y));
        }
        require_done(exr_encoding_choose_default_routines(context, 0, &encoder));
        require_done(exr_encoding_run(context, 0, &encoder));
    }
}

}  // namespace

void read_rle_rows(const std::string& file, const Planes<float>& planes, const Rect& rows) {
    const exr_context_initializer_t options = quiet_options();
    Session<exr_decode_pipeline_t, exr_decoding_destroy> session;
    auto& [context, decoder] = session;
    require_done(exr_start_read(&context, file.c_str(), &options));
    exr_attr_box2i_t window{};
    require_done(exr_get_data_window(context, 0, &window));
    for (int row = rows.y; row < rows.y + rows.height; ++row) {
        exr_chunk_info_t chunk{};
        require_done(exr_read_scanline_chunk_info(context, 0, window.min.y + row, &chunk));
        if (chunk.width != rows.width || chunk.height != 1 || chunk.packed_size == 0) {
            throw Error("row {} is not of its size", row);
        }
        require_done((decoder.channels ? exr_decoding_update : exr_decoding_initialize)(
            context, 0, &chunk, &decoder));
        for (auto& channel : std::span(decoder.channels, decoder.channel_count)) {
            channel.decode_to_ptr = reinterpret_cast<std::uint8_t*>(lay_out(channel, planes, row));
        }
        require_done(exr_decoding_choose_default_routines(context, 0, &decoder));
        require_done(exr_decoding_run(context, 0, &decoder));
    }
}

void write_rle_rows(const std::string& file, const Planes<const float>& planes, int width,
                    int height, const Node& attributes) {
    Destination destination{std::ofstream(file, std::ios::binary)};
    if (destination.stream) {
        try {
            write_rows(file, planes, width, height, attributes, destination);
        } catch (const Error&) {
            if (!destination.failure) throw;
        }
        if (destination.failure) throw Error("{}", destination.failure.message());
        destination.stream.close();
    }
    if (!destination.stream) throw Error("{}", std::generic_category().message(errno));
}

}  // namespace coarea
