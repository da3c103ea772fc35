// Integrates 1 / J across a pixel, where J^2 is a quadratic in the coordinate. The derivation is
// in docs/estimators.md.
#pragma once

#include <coarea/kit/lanes.hpp>

namespace coarea {

// J^2 = a x^2 + 2 b x + c, for x from -1/2 to 1/2.
class FoldWarp {
public:
    FoldWarp(Lanes a, Lanes b, Lanes c) : b_(b), c_(c) {
        COAREA_PART("fold warp");
        // Both floors are below the rounding of their terms, and only keep the limits finite.
        const Lanes least = 1e-12F * (abs(b) + abs(c)) + 1e-30F;
        a_ = select(abs(a) > least, a, least);
        k_ = sqrt(abs(a_));
        const Lanes discriminant = b * b - a_ * c;
        const Lanes noise = 3e-8F * (b * b + 1e-7F * a_ * a_);
        discriminant_ = select(abs(discriminant) > noise, discriminant, -noise);
        arch_ = a_ < 0;

        const Mask has_roots = discriminant_ > 0;
        const Lanes q = -(b + copysign(sqrt(abs(discriminant_)), b));
        const Lanes low = min(q / a_, c / q), high = max(q / a_, c / q);
        // J^2 is positive between the roots of an arch, and outside those of a bowl.
        const Lanes far = infinity;
        first_ = piece(select(arch_, select(has_roots, low, far), -far),
                       select(has_roots, select(arch_, high, low), far));
        const Mask has_second = has_roots && !arch_ && high < 0.5F;
        if (any(has_second)) second_ = piece(select(has_second, high, far), far);
    }

    // The integral of 1 / J over the part of the pixel where J^2 > 0.
    Lanes measure() const { return first_.measure + second_.measure; }

    // A coordinate whose density is 1 / (J * measure()), where that is above 0.
    Lanes sample(Lanes u) const {
        const Lanes total = u * measure();
        const Mask in_first = total <= first_.measure;
        const auto pick = [&](Lanes Piece::* member) {
            return select(in_first, first_.*member, second_.*member);
        };
        const Lanes angle = k_ * select(in_first, total, total - first_.measure);
        const Lanes jacobian = pick(&Piece::jacobian), slope = pick(&Piece::slope);
        Lanes offset;
        if (any(arch_)) {
            const Lanes chord = sin(0.5F * angle) / k_;
            offset = 2 * chord * (jacobian * cos(0.5F * angle) + slope * chord);
        }
        if (any(!arch_)) {
            const Lanes grown = expm1(angle), step = grown / k_;
            offset = select(arch_, offset, step / (1 + grown) * (jacobian + 0.5F * slope * step));
        }
        return pick(&Piece::start) + pick(&Piece::heading) * offset;
    }

private:
    // Walked from the end where J is smaller, so that no term cancels.
    struct Piece {
        Lanes start, heading;
        Lanes jacobian;  // at the start
        Lanes slope;     // there: (J^2)' / 2 for an arch, and that plus k J for a bowl
        Lanes measure;
    };

    // The stretch between two roots, or infinities, cut to the pixel.
    Piece piece(Lanes from, Lanes to) const {
        const auto at_edge = [&](float x) { return sqrt(max(0, 0.25F * a_ + 2 * x * b_ + c_)); };
        const Lanes left = max(from, -0.5F), right = min(to, 0.5F), width = right - left;
        const Lanes at_left = select(from > -0.5F, 0, at_edge(-0.5F));
        const Lanes at_right = select(to < 0.5F, 0, at_edge(0.5F));
        const Mask rises = a_ * (left + right) + 2 * b_ >= 0;
        Piece p{select(rises, left, right), select(rises, 1, -1), select(rises, at_left, at_right)};
        p.slope = p.heading * (a_ * p.start + b_);

        const Lanes both = at_left + at_right;
        if (any(arch_)) p.measure = 2 * atan2(k_ * width, both) / k_;
        if (any(!arch_)) {
            const Lanes rise = width * (2 * p.slope + a_ * width) / both;  // of J
            const Lanes kj = k_ * p.jacobian;
            const Lanes base = select(p.slope >= 0, p.slope + kj, discriminant_ / (p.slope - kj));
            const Lanes ratio = k_ * (k_ * width + abs(rise)) / base;
            // With J = 0 at both ends, the piece is a sliver that rounding has made.
            const Lanes measure = select(both > 0 && base > 0, log1p(ratio) / k_, 0);
            p.measure = select(arch_, p.measure, measure);
            p.slope = select(arch_, p.slope, base);
        }
        p.measure = select(width > 0, p.measure, 0);
        return p;
    }

    Lanes a_, b_, c_, k_, discriminant_;
    Mask arch_;
    Piece first_, second_;
};

}  // namespace coarea
