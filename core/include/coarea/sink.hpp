// Where one work unit puts its output. The host adds it to the film when the unit ends.
#pragma once

#include <coarea/image.hpp>
#include <coarea/parameter.hpp>

#include <optional>

namespace coarea {

// Thrown for a NaN or infinite sample. It fails the run.
class NonFiniteSample : public Error {
public:
    explicit NonFiniteSample(Pixel where)
        : Error("a sample of pixel {},{} is not finite", where.x, where.y), pixel(where) {}
    Pixel pixel;
};

class Sink {
public:
    struct Entry {
        Pixel pixel;
        Rgbf value;
    };
    template <class Key, class Value>
    using Table = std::vector<std::pair<const Key*, Value>>;

    // Output outside `window` is dropped. Weights up to `threshold` are not among the film's
    // largest, and need not be reported.
    explicit Sink(Rect window, float threshold = 0, std::optional<Pixel> traced = {})
        : window_(window), threshold_(threshold), traced_(traced) {}

    // One sample, or splat. A pixel's value is the sum of what it is given, over the passes.
    void add(Pixel pixel, const Rgb& value) {
        if (!(abs(value.mean()) <= threshold())) weigh(pixel, value.mean());
        add_sum(pixel, value);
    }
    void add(const Layer& layer, Pixel pixel, const Rgb& value);

    // For kernels that sum many samples themselves. They call weigh() for each sample whose
    // mean over the channels is not at or below threshold(), which includes NaN.
    void add_sum(Pixel pixel, const Rgb& sum) {
        if (window_.contains(pixel)) entries_.push_back({pixel, (sum * scale_).as<float>()});
    }
    void weigh(Pixel pixel, double weight);
    float threshold() const { return traced_ ? -1.0F : threshold_ / scale_; }

    void count(const Counter& counter, std::uint64_t amount);

    // --trace: an integrator describes the vertices, densities and weights of the pixel's samples.
    bool tracing() const { return traced_.has_value(); }
    bool tracing(Pixel pixel) const { return traced_ == pixel; }
    void trace(std::string line) { lines_.push_back(std::move(line)); }

    // Multiplies all that follows; a composite weighs its members with it.
    void scale(float factor) { scale_ *= factor; }

    std::vector<Entry>& entries() { return entries_; }
    Table<Layer, std::vector<Entry>>& layers() { return layers_; }
    const Table<Counter, std::uint64_t>& counts() const { return counts_; }
    const std::vector<float>& weights() const { return weights_; }
    const std::vector<std::string>& lines() const { return lines_; }

private:
    Rect window_;
    float threshold_;
    float scale_ = 1;
    std::optional<Pixel> traced_;
    std::vector<Entry> entries_;
    Table<Layer, std::vector<Entry>> layers_;
    Table<Counter, std::uint64_t> counts_;
    std::vector<float> weights_;
    std::vector<std::string> lines_;
};

// Drops all but the film's share of largest weights. Returns the weight that a new one must beat.
float keep_largest(std::vector<float>& weights);

}  // namespace coarea
