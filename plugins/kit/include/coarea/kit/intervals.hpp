// Error bars from replicas, and verdicts that stay honest while a film grows in stages.
// The method is in docs/verdicts.md.
#pragma once

#include <coarea/gate.hpp>

namespace coarea {

// A mean, and what is known of its error.
struct Estimate {
    double mean = 0;
    double variance = 0;        // of the mean; infinite if there is no error bar
    double degrees = infinity;  // of freedom, of that variance
    double third = 0;           // the mean's third cumulant
    double unseen = 0;  // what one more sample of the largest weight that it can expect adds
    double unseen_at_worst = 0;  // the same, of the most that luck added anywhere in the film
    double bound = 0;            // a systematic error, as of a quadrature

    static Estimate known(double value, double bound = 0) {
        return {.mean = value, .bound = bound};
    }
    // `channel` is 0, 1 or 2, or `all_channels` for their mean.
    static Estimate of(const Film& film, const Cell& cell, int channel);
    static constexpr int all_channels = -1;

    double spread() const { return variance + square(unseen); }
};

struct Interval {
    double low, high;
};

inline constexpr double alpha_of_99_percent = 0.005;
// Each end is wrong with probability `alpha`.
Interval ratio_interval(const Estimate& of, const Estimate& over, double alpha);

// The claim that |of - over| <= tolerance * max(over, floor).
struct Claim {
    Estimate of, over;
    double tolerance;
    double floor = 0;

    double scale() const { return max(over.mean, floor); }
    double deviation() const { return (of.mean - over.mean) / scale(); }
};

struct Finding {
    Verdict verdict;
    // How many times the samples of both films a verdict needs, if the means stay as they are.
    double shortfall;
    bool suspect = false;  // its 99% interval lies outside the tolerance
};

// Judges the same claims again and again as their films grow. Over all looks together, true
// claims FAIL, and a claim at its tolerance gets PASS, with a probability under 0.1%.
class Judge {
public:
    // FAIL if any claim is refuted, and PASS if all are proved. No claims are INCONCLUSIVE.
    Verdict look(const std::vector<Claim>& claims);

    const std::vector<Finding>& findings() const { return findings_; }  // of the last look
    // The claim that holds up the verdict: the suspect nearest to FAIL, or else the one that is
    // furthest from PASS.
    std::size_t neediest() const;
    int looks() const { return looks_; }

private:
    std::vector<Finding> findings_;
    int looks_ = 0;
    int chances_ = 0;  // looks at which the intervals were narrow enough to PASS
};

}  // namespace coarea
