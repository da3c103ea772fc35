#pragma once

#include <coarea/sink.hpp>

#include <mutex>
#include <numeric>
#include <span>

#include "fixed_point.hpp"

namespace coarea {

// Full-size sums, in bands of rows that are locked, allocated and freed one by one.
class SumPlane {
public:
    using Sums = std::vector<Color<PackedSum>>;
    static constexpr int band_rows = 32;

    explicit SumPlane(Rect window)
        : window_(window), bands_((window.height + band_rows - 1) / band_rows) {}

    // Calls `also(pixel, term)` for each entry, with the pixel relative to the window.
    template <class Also>
    void add(std::span<const Sink::Entry> entries, double quanta, const Also& also) {
        constexpr std::size_t most_sorted = 1 << 18;  // so that their copy stays small
        for (; entries.size() > most_sorted; entries = entries.subspan(most_sorted)) {
            add(entries.first(most_sorted), quanta, also);
        }
        const Rect window = window_;
        const auto within = [window](const Sink::Entry& entry) {
            return Pixel{entry.pixel.x - window.x, entry.pixel.y - window.y};
        };
        const auto band_of = [&](const Sink::Entry& entry) {
            return static_cast<unsigned>(within(entry).y) / band_rows;
        };
        const auto add_band = [&](std::size_t index, std::span<const Sink::Entry> own) {
            const std::scoped_lock lock(bands_[index].mutex);
            Color<PackedSum>* const sums = allocated(index).data();
            for (std::size_t i = 0; i < own.size(); ++i) {
                __builtin_prefetch(sums +
                                   offset(within(own[std::min(i + 32, own.size() - 1)]), window));
                const Rgb value = own[i].value.as<double>() * quanta;
                if (!(abs(value.r) + abs(value.g) + abs(value.b) < largest_term)) [[unlikely]] {
                    if (!std::isfinite(own[i].value.as<double>().sum()))
                        throw NonFiniteSample(own[i].pixel);
                    overflow();
                }
                const Color<Wide> term{to_fixed(value.r), to_fixed(value.g), to_fixed(value.b)};
                const Pixel pixel = within(own[i]);
                add_to(sums[offset(pixel, window)], term);
                also(pixel, term);
            }
        };
        if (entries.empty()) return;
        const unsigned first = band_of(entries.front());
        if (std::ranges::all_of(entries, [&](const auto& e) { return band_of(e) == first; })) {
            return add_band(first, entries);
        }

        std::vector<std::size_t> starts(bands_.size() + 1);
        for (const auto& entry : entries) ++starts[band_of(entry)];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<Sink::Entry> sorted(entries.size());
        for (const auto& entry : entries) sorted[--starts[band_of(entry)]] = entry;
        for (std::size_t index = 0; index < bands_.size(); ++index) {
            const std::size_t count = starts[index + 1] - starts[index];
            if (count > 0) add_band(index, {&sorted[starts[index]], count});
        }
    }

    const Color<PackedSum>* row(int y) const {  // null if all its band is 0
        const Sums& sums = bands_[y / band_rows].sums;
        return sums.empty() ? nullptr : &sums[offset({0, y}, window_)];
    }

    std::size_t bands() const { return bands_.size(); }
    const Sums& band(std::size_t index) const { return bands_[index].sums; }  // empty if all 0
    Sums& allocated(std::size_t index) {
        const int rows = std::min(band_rows, window_.height - static_cast<int>(index) * band_rows);
        bands_[index].sums.resize(static_cast<std::size_t>(window_.width) * rows);
        return bands_[index].sums;
    }
    void release(std::size_t index) { bands_[index].sums = Sums(); }

private:
    struct Band {
        std::mutex mutex;
        Sums sums;
    };
    static std::size_t offset(Pixel pixel, const Rect& window) {
        return static_cast<std::size_t>(pixel.y) % band_rows * window.width + pixel.x;
    }

    Rect window_;
    std::vector<Band> bands_;
};

}  // namespace coarea
