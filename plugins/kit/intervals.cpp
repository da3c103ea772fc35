#include <coarea/kit/intervals.hpp>

#include <boost/math/distributions/students_t.hpp>

namespace coarea {
namespace {

constexpr double false_fail_rate = 5e-4, false_pass_rate = 3e-4;
constexpr double most_looks = 64;  // neither of two films can double more than 31 times

double t_quantile(double degrees, double alpha) {
    using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const boost::math::students_t_distribution<double, Policy> t(std::floor(min(degrees, 1e4)));
    return quantile(complement(t, alpha));
}

// How far the truth of k * a - l * b may lie above its estimate, for k and l of at least 0.
// Weights are not negative, so it is `a` that may have missed a large one.
double headroom(double k, const Estimate& a, double l, const Estimate& b, double alpha,
                bool at_worst = false) {
    const double of_a = k * k * a.variance, of_b = l * l * b.variance, variance = of_a + of_b;
    if (!(variance < infinity)) return infinity;
    const double unseen = k * (at_worst ? max(a.unseen, a.unseen_at_worst) : a.unseen);
    double degrees = min(a.degrees, b.degrees), skew = 0;
    if (variance > 0) {
        // Welch's degrees of freedom.
        degrees = max(degrees, 1 / (square(of_a / variance) / a.degrees +
                                    square(of_b / variance) / b.degrees));
        skew = (k * k * k * a.third - l * l * l * b.third) / (variance * sqrt(variance));
    }
    // The Cornish-Fisher term for a studentised mean, used only where it widens.
    const double t = t_quantile(degrees, alpha);
    const double widened = t + max(0, skew) * (2 * t * t + 1) / 6;
    return unseen + sqrt(square(widened) * variance + square(t * unseen)) + k * a.bound +
           l * b.bound;
}

// One of a claim's two limits: k * a - l * b must be below `offset`.
struct Limit {
    double k;
    const Estimate& a;
    double l;
    const Estimate& b;
    double offset;

    double slack() const { return offset - (k * a.mean - l * b.mean); }
    double to_prove(double alpha) const { return headroom(k, a, l, b, alpha); }
    double to_refute(double alpha) const { return headroom(l, b, k, a, alpha, true); }
};

std::array<Limit, 2> limits_of(const Claim& claim) {
    const bool dark = claim.over.mean < claim.floor;
    const double relative = dark ? 0 : claim.tolerance;
    const double offset = dark ? claim.tolerance * claim.floor : 0;
    return {{{1, claim.of, 1 + relative, claim.over, offset},
             {max(0, 1 - relative), claim.over, 1, claim.of, offset}}};
}

// The most that one replica's luck adds to any tile's sum. One light path can give a tile many
// splats, so a sparse tile may have missed far more than the largest single weight.
template <class Channel>
double largest_lump(const Film& film, const Channel& value) {
    double largest = 0;
    for (const Cell& tile : film.tiles) {
        const auto count = static_cast<double>(tile.replicas.size());
        double sum = 0, most = 0;
        for (const Rgb& replica : tile.replicas) {
            sum += value(replica);
            most = max(most, value(replica));
        }
        largest = max(largest, (most - sum / count) / count * static_cast<double>(tile.area));
    }
    return largest;
}

}  // namespace

Estimate Estimate::of(const Film& film, const Cell& cell, int channel) {
    const auto value = [channel](const Rgb& rgb) {
        return channel < 0 ? rgb.mean() : rgb[channel];
    };
    const auto count = static_cast<double>(cell.replicas.size());
    const auto total = static_cast<double>(film.total_passes());
    const auto share = [&](std::size_t r) {  // a cell with fewer values than replicas has groups
        const bool grouped = cell.replicas.size() != film.passes.size();
        return static_cast<double>(grouped ? film.group_passes(r) : film.passes[r]) / total;
    };
    Estimate estimate{.variance = infinity};
    Rgb mean;
    for (std::size_t r = 0; r < cell.replicas.size(); ++r) mean += cell.replicas[r] * share(r);
    estimate.mean = value(mean);
    if (count < 2) return estimate;

    double squares = 0, cubes = 0, zeros = 0;
    for (std::size_t r = 0; r < cell.replicas.size(); ++r) {
        const double deviation = share(r) * (value(cell.replicas[r]) - estimate.mean);
        squares += square(deviation) / (1 - share(r));
        cubes += deviation * square(deviation);
        zeros += value(cell.replicas[r]) == 0 ? 1 : 0;
    }
    estimate.variance = squares;
    estimate.degrees = count - 1;
    estimate.third = cubes;
    if (film.largest_weights.empty()) {
        estimate.unseen_at_worst = largest_lump(film, value) / static_cast<double>(cell.area);
    } else {
        // Weights are kept for the mean of the channels; this one's share is the whole film's.
        Rgb colour;
        for (const Rgb& replica : film.frame().replicas) colour += replica;
        const double per_pass = value(colour) / (colour.mean() * total);
        // A cell with 1 / n of the pixels can expect to hold one of the n largest.
        const auto& weights = film.largest_weights;
        const auto rank =
            std::min<std::size_t>(film.mean.bounds().area() / cell.area, weights.size());
        estimate.unseen = weights[rank - 1] * per_pass / static_cast<double>(cell.area);
        // Rare paths, such as a caustic's, can be missing from a cell that common ones light well.
        estimate.unseen_at_worst = weights[0] * per_pass / static_cast<double>(cell.area);
        if (4 * zeros > count) {
            const double lump = largest_lump(film, value) / static_cast<double>(cell.area);
            estimate.unseen_at_worst = max(weights[0] * per_pass, lump);
        }
    }
    return estimate;
}

Interval ratio_interval(const Estimate& of, const Estimate& over, double alpha) {
    const double ratio = of.mean / over.mean;
    if (!std::isfinite(ratio) || ratio < 0) return {0, infinity};
    // Fieller's interval, to first order in the denominator's error.
    const double shrunk = over.mean - headroom(0, of, 1, over, alpha);
    return {max(0, ratio - headroom(ratio, over, 1, of, alpha) / over.mean),
            shrunk > 0 ? ratio + headroom(1, of, ratio, over, alpha) / shrunk : infinity};
}

Verdict Judge::look(const std::vector<Claim>& claims) {
    ++looks_;
    // A FAIL may come from any limit of any claim. A PASS needs them all, so each may take the
    // whole rate; it is spent over the looks at which a PASS was possible.
    // Half the rate of false FAILs is kept for the claims without a floor: those of whole frames.
    const auto is_whole = [](const Claim& claim) { return claim.floor == 0; };
    const auto wholes = std::ranges::count_if(claims, is_whole);
    const auto to_fail = [&](const Claim& claim) {
        const auto alike = is_whole(claim) ? wholes : std::ssize(claims) - wholes;
        return false_fail_rate / (most_looks * 4 * static_cast<double>(alike));
    };
    const double to_pass = false_pass_rate / ((chances_ + 1) * (chances_ + 2));
    findings_.clear();
    bool narrow = true;
    Verdict verdict = claims.empty() ? Verdict::inconclusive : Verdict::pass;
    for (const Claim& claim : claims) {
        Finding finding{Verdict::pass, 0};
        double room = 0;
        for (const Limit& limit : limits_of(claim)) {
            const double slack = limit.slack(), margin = limit.to_prove(to_pass);
            room += slack - margin;
            if (slack > margin) continue;
            const double needed = slack > 0 ? margin : limit.to_refute(to_fail(claim));
            finding.suspect =
                finding.suspect || (slack < 0 && -slack > limit.to_refute(alpha_of_99_percent));
            finding.verdict =
                std::max(finding.verdict, -slack > needed ? Verdict::fail : Verdict::inconclusive);
            finding.shortfall =
                max(finding.shortfall, slack == 0 ? infinity : square(needed / slack));
        }
        narrow = narrow && room > 0;
        verdict = std::max(verdict, finding.verdict);
        findings_.push_back(finding);
    }
    if (narrow) ++chances_;
    return verdict;
}

std::size_t Judge::neediest() const {
    const auto urgency = [](const Finding& finding) {
        return std::pair{finding.suspect, finding.suspect ? -finding.shortfall : finding.shortfall};
    };
    return std::ranges::max_element(findings_, {}, urgency) - findings_.begin();
}

}  // namespace coarea
