// Wide fixed-point numbers, whose sums are exact.
#pragma once

#include <coarea/error.hpp>
#include <coarea/vector.hpp>

#include <cstdint>

namespace coarea {

__extension__ using Wide = __int128;

[[noreturn]] inline void overflow() {
    throw Error(
        "the film's sums overflow: a pixel is over 10^14 times the scene's typical "
        "radiance, summed over its passes");
}

inline Wide from_words(std::int64_t high, std::uint64_t low) { return Wide{high} << 64 | low; }

inline constexpr double largest_term = 0x1p110;  // quanta

// `value` is in quanta, and below largest_term in size. It is cut toward zero.
inline Wide to_fixed(double value) {
    const auto high = static_cast<std::int64_t>(value * 0x1p-63);
    const auto low = static_cast<std::int64_t>(value - static_cast<double>(high) * 0x1p63);
    return from_words(high >> 1, static_cast<std::uint64_t>(high) << 63) + low;
}

inline void add_checked(Wide& sum, Wide term) {
    if (__builtin_add_overflow(sum, term, &sum)) overflow();
}

inline void add_checked(Color<Wide>& sum, const Color<Wide>& term) {
    add_checked(sum.r, term.r);
    add_checked(sum.g, term.g);
    add_checked(sum.b, term.b);
}

// A 112-bit sum. Twelve of them per pixel keep a 1920 x 1080 film under 350 MB.
class [[gnu::packed]] PackedSum {
public:
    [[gnu::always_inline]] Wide value() const {
        return from_words(std::int64_t{high_} << 32 | middle_, low_);
    }
    void add(Wide term) {
        Wide sum = value();
        add_checked(sum, term);
        const auto top = static_cast<std::int64_t>(sum >> 64);
        low_ = static_cast<std::uint64_t>(sum);
        middle_ = static_cast<std::uint32_t>(top);
        high_ = static_cast<std::int16_t>(top >> 32);
        if (high_ != top >> 32) overflow();
    }

private:
    std::uint64_t low_ = 0;
    std::uint32_t middle_ = 0;
    std::int16_t high_ = 0;
};

inline void add_to(Color<PackedSum>& sum, const Color<Wide>& term) {
    sum.r.add(term.r);
    sum.g.add(term.g);
    sum.b.add(term.b);
}

}  // namespace coarea
