// Moving values between lanes and memory. Whole numbers, such as indices, are held as floats.
#pragma once

#include <coarea/kit/lanes.hpp>

#include <bit>
#include <vector>

namespace coarea {

using Whole = hn::RebindToSigned<FloatTag>;

inline Lanes log(Lanes a) { return hn::Log(FloatTag(), a.raw); }
inline Lanes lane_numbers() { return hn::Iota(FloatTag(), 0); }
inline Mask first_lanes(std::size_t n) {
    return {hn::FirstN(FloatTag(), std::min<std::size_t>(n, lane_count))};
}
inline Mask no_lanes() { return first_lanes(0); }

template <class Function>
void for_each_lane(Mask mask, const Function& function) {
    for (unsigned left = bits(mask); left != 0; left &= left - 1) function(std::countr_zero(left));
}

// One lane, in place.
using LaneValue [[gnu::may_alias]] = float;
inline LaneValue& lane(Lanes& lanes, int i) { return reinterpret_cast<LaneValue*>(&lanes)[i]; }
inline float lane(const Lanes& lanes, int i) {
    return reinterpret_cast<const LaneValue*>(&lanes)[i];
}
inline int whole(const Lanes& lanes, int i) { return static_cast<int>(lane(lanes, i)); }
inline Vec3f lane(const Vec3Lanes& v, int i) { return {lane(v.x, i), lane(v.y, i), lane(v.z, i)}; }
inline Rgbf lane(const RgbLanes& c, int i) { return {lane(c.r, i), lane(c.g, i), lane(c.b, i)}; }
inline void set_lane(Lanes& lanes, int i, double value) {
    lane(lanes, i) = static_cast<float>(value);
}
template <class Real>
void set_lane(Vec3Lanes& v, int i, const Vector<Real>& value) {
    set_lane(v.x, i, value.x);
    set_lane(v.y, i, value.y);
    set_lane(v.z, i, value.z);
}
inline void set_lane(RgbLanes& c, int i, const Rgb& value) {
    for (int channel = 0; channel < 3; ++channel) set_lane(c[channel], i, value[channel]);
}

// A list that each lane can index. Short ones are looked up in registers, as gathers are slow.
class Table {
public:
    void push(double value) { push_exactly(static_cast<float>(value)); }
    void push_exactly(float value) {
        if (size_ % lane_count == 0) values_.resize(size_ + lane_count);
        values_[size_++] = value;
    }

    Lanes operator[](Lanes index) const { return at(hn::ConvertTo(Whole(), index.raw)); }
    Lanes at(hn::Vec<Whole> index) const {
        constexpr int most_in_registers = lane_count == 1 ? 0 : lane_count * lane_count / 2;
        if (size_ > most_in_registers) return hn::GatherIndex(FloatTag(), values_.data(), index);
        const auto within =
            hn::IndicesFromVec(FloatTag(), hn::And(index, hn::Set(Whole(), lane_count - 1)));
        const auto from = [&](int first) {
            return hn::TableLookupLanes(hn::LoadU(FloatTag(), &values_[first]), within);
        };
        auto found = from(0);
        for (int first = lane_count; first < size_; first += lane_count) {
            const auto later =
                hn::RebindMask(FloatTag(), hn::Gt(index, hn::Set(Whole(), first - 1)));
            found = hn::IfThenElse(later, from(first), found);
        }
        return found;
    }

private:
    std::vector<float> values_;
    int size_ = 0;
};

struct VectorTable {
    Table x, y, z;

    void push(const Vec3& v) {
        x.push(v.x);
        y.push(v.y);
        z.push(v.z);
    }
    Vec3Lanes operator[](Lanes index) const { return {x[index], y[index], z[index]}; }
};

struct ColorTable {
    VectorTable channels;

    void push(const Rgb& c) { channels.push({c.r, c.g, c.b}); }
    RgbLanes operator[](Lanes index) const {
        const auto [r, g, b] = channels[index];
        return {r, g, b};
    }
};

}  // namespace coarea
