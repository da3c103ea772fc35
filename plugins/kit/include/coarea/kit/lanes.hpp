// Lanes: as many floats as the instruction set of this build holds, with the operators of one.
// Build a plugin that uses them with LANES, and the loader picks the widest build at run time.
#pragma once

#include <coarea/part.hpp>
#include <coarea/vector.hpp>

#define HWY_COMPILE_ONLY_STATIC
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <bit>
#include <cstdint>

namespace coarea {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, 16>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
inline constexpr int lane_count = hn::MaxLanes(FloatTag());

struct Mask {
    hn::Mask<FloatTag> raw;
};

struct Lanes {
    hn::Vec<FloatTag> raw;

    Lanes() : raw(hn::Zero(FloatTag())) {}
    Lanes(float value) : raw(hn::Set(FloatTag(), value)) {}
    Lanes(hn::Vec<FloatTag> vector) : raw(vector) {}

    // Lane i holds value_of(i).
    template <class Function>
    static Lanes from(const Function& value_of) {
        std::array<float, lane_count> values{};
        for (int i = 0; i < lane_count; ++i) values[i] = static_cast<float>(value_of(i));
        return hn::LoadU(FloatTag(), values.data());
    }
    std::array<float, lane_count> values() const {
        std::array<float, lane_count> values;
        hn::StoreU(raw, FloatTag(), values.data());
        return values;
    }
    float operator[](int lane) const { return values()[lane]; }
};
using Vec3Lanes = Vector<Lanes>;
using RgbLanes = Color<Lanes>;

inline Vec3 lane_of(const Vec3Lanes& v, int lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

inline Lanes operator+(Lanes a, Lanes b) { return hn::Add(a.raw, b.raw); }
inline Lanes operator-(Lanes a, Lanes b) { return hn::Sub(a.raw, b.raw); }
inline Lanes operator*(Lanes a, Lanes b) { return hn::Mul(a.raw, b.raw); }
inline Lanes operator/(Lanes a, Lanes b) { return hn::Div(a.raw, b.raw); }
inline Lanes operator-(Lanes a) { return -1.0F * a; }  // a product, so that it folds into an FMA

inline Mask operator<(Lanes a, Lanes b) { return {hn::Lt(a.raw, b.raw)}; }
inline Mask operator>(Lanes a, Lanes b) { return {hn::Gt(a.raw, b.raw)}; }
inline Mask operator<=(Lanes a, Lanes b) { return {hn::Le(a.raw, b.raw)}; }
inline Mask operator>=(Lanes a, Lanes b) { return {hn::Ge(a.raw, b.raw)}; }
inline Mask operator==(Lanes a, Lanes b) { return {hn::Eq(a.raw, b.raw)}; }
inline Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
inline Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
inline Mask operator!(Mask a) { return {hn::Not(a.raw)}; }

inline Mask all_lanes() { return {hn::FirstN(FloatTag(), lane_count)}; }
inline bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask.raw); }
inline unsigned count(Mask mask) { return hn::CountTrue(FloatTag(), mask.raw); }
inline unsigned bits(Mask mask) {  // bit i is lane i
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(FloatTag(), mask.raw, bytes.data());
    return bytes[0] | unsigned{bytes[1]} << 8;
}
inline Mask from_bits(unsigned bits) {
    const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits),
                                            static_cast<std::uint8_t>(bits >> 8)};
    return {hn::LoadMaskBits(FloatTag(), bytes.data())};
}
inline Lanes select(Mask mask, Lanes yes, Lanes no) {
    return hn::IfThenElse(mask.raw, yes.raw, no.raw);
}
inline std::array<Lanes, 2> on_circle(Lanes turn) {
    // Series for the half angle, which is within a quarter turn of 0, and then the double angle.
    const Lanes half = (turn - hn::Round(turn.raw)) * pi, h2 = half * half;
    const Lanes sine =
        half * (1 + h2 * (-1 / 6.0 +
                          h2 * (1 / 120.0 + h2 * (-1 / 5040.0 +
                                                  h2 * (1 / 362880.0 + h2 * (-1 / 39916800.0))))));
    const Lanes cosine =
        1 +
        h2 * (-0.5 + h2 * (1 / 24.0 +
                           h2 * (-1 / 720.0 + h2 * (1 / 40320.0 + h2 * (-1 / 3628800.0 +
                                                                        h2 * (1 / 479001600.0))))));
    return {cosine * cosine - sine * sine, 2 * sine * cosine};
}
inline RgbLanes where(Mask mask, const RgbLanes& value) {  // zero in the other lanes
    return {select(mask, value.r, 0), select(mask, value.g, 0), select(mask, value.b, 0)};
}

inline Lanes min(Lanes a, Lanes b) { return hn::Min(a.raw, b.raw); }
inline Lanes max(Lanes a, Lanes b) { return hn::Max(a.raw, b.raw); }
inline Lanes abs(Lanes a) { return hn::Abs(a.raw); }
inline Lanes floor(Lanes a) { return hn::Floor(a.raw); }
inline Lanes sqrt(Lanes a) { return hn::Sqrt(a.raw); }
inline Lanes copysign(Lanes size, Lanes sign) { return hn::CopySign(size.raw, sign.raw); }
inline Lanes exp(Lanes a) { return hn::Exp(FloatTag(), a.raw); }
// Highway's version gives NaN for minus infinity.
inline Lanes expm1(Lanes a) { return hn::Expm1(FloatTag(), max(a, -80).raw); }
inline Lanes log1p(Lanes a) { return hn::Log1p(FloatTag(), a.raw); }
inline Lanes sin(Lanes a) { return hn::Sin(FloatTag(), a.raw); }
inline Lanes cos(Lanes a) { return hn::Cos(FloatTag(), a.raw); }
// For y > 0: an angle between 0 and pi.
inline Lanes atan2(Lanes y, Lanes x) {
    const Lanes angle = hn::Atan(FloatTag(), (y / x).raw);
    return select(angle < 0, angle + pi, angle);
}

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

// A random digital shift for each lane. It gives every pixel an independent copy of one
// low-discrepancy coordinate, and keeps its stratification.
class LaneShift {
public:
    LaneShift() : raw_(hn::Zero(BitsTag())) {}
    LaneShift(Lanes x, Lanes y, std::uint64_t stream) {
        COAREA_PART("lanes");
        const auto all = [](std::uint64_t value) {
            return hn::Set(BitsTag(), static_cast<std::uint32_t>(value));
        };
        const auto as_bits = [](Lanes value) {
            return hn::BitCast(BitsTag(), hn::ConvertTo(hn::RebindToSigned<FloatTag>(), value.raw));
        };
        auto h = hn::Add(hn::Add(hn::ShiftLeft<16>(as_bits(y)), as_bits(x)), all(stream));
        for (const std::uint32_t odd : {0x85ebca6bU, 0xc2b2ae35U}) {  // MurmurHash3's finaliser
            h = hn::Mul(hn::Xor(h, hn::ShiftRight<16>(h)), all(odd));
        }
        raw_ = hn::Xor(hn::Xor(h, hn::ShiftRight<16>(h)), all(stream >> 32));
    }

    // Strictly between 0 and 1.
    Lanes operator()(std::uint32_t coordinate) const {
        const auto mantissa = hn::ShiftRight<9>(hn::Xor(raw_, hn::Set(BitsTag(), coordinate)));
        const auto one_to_two = hn::Or(mantissa, hn::Set(BitsTag(), 0x3f800000U));
        return Lanes(hn::BitCast(FloatTag(), one_to_two)) - (1 - 0x1p-24F);
    }

private:
    hn::Vec<BitsTag> raw_;
};

}  // namespace coarea
