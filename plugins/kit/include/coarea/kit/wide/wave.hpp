// Many paths that advance together, one event at a time. Those that end are squeezed out, so the
// lanes stay full, and all paths are at one depth, so they draw the same coordinate of a sequence.
#pragma once

#include <coarea/kit/specular.hpp>
#include <coarea/kit/wide/table.hpp>

#include <memory>
#include <utility>

namespace coarea {

// `Path` is made only of Lanes. Lanes that hold no path are zero.
template <class Path>
class Wave {
public:
    static constexpr int capacity = 2048;

    int size() const { return size_; }

    void add(const Path& path, Mask alive) {
        const auto* fields = reinterpret_cast<const Lanes*>(&path);
        const Squeeze squeeze(alive);
        const int end = size_;
        Fields& rows = *fields_;
#pragma GCC unroll 32
        for (int f = 0; f < field_count; ++f) {
            squeeze.store(fields[f], &rows[f][end]);
        }
        size_ += static_cast<int>(count(alive));
    }

    // Calls `step(path, alive)` on every path, and keeps the lanes that it returns.
    template <class Step>
    void advance(const Step& step) {
        const int size = std::exchange(size_, 0);
        for (int first = 0; first < size; first += lane_count) {
            const Mask alive = first_lanes(size - first);
            Path path;
            auto* fields = reinterpret_cast<Lanes*>(&path);
#pragma GCC unroll 32
            for (int f = 0; f < field_count; ++f) {
                fields[f] =
                    hn::IfThenElseZero(alive.raw, hn::LoadU(FloatTag(), &(*fields_)[f][first]));
            }
            const Mask kept = step(path, alive);
            if (any(kept)) add(path, kept);
        }
    }

private:
    static constexpr int field_count = sizeof(Path) / sizeof(Lanes);
    // The odd length keeps the rows out of one another's cache sets.
    struct alignas(64) Fields : std::array<std::array<float, capacity + 16>, field_count> {};

    std::unique_ptr<Fields> fields_ = std::make_unique<Fields>();
    int size_ = 0;
};

// Roulette: whether each path goes on, with its weight raised if so. The rule is survival()'s.
inline Mask survive(Lanes strength, std::int64_t depth, Lanes u, RgbLanes& weight) {
    // Rounded to the spacing of u, so that it is exactly the chance of u being below it.
    const Lanes chance = min(strength, 1) * survival(1, depth) + 1 - 1;
    const Mask kept = u < chance;
    weight *= select(kept, 1 / chance, 0);
    return kept;
}

}  // namespace coarea
