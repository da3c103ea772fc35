#include <coarea/blame.hpp>
#include <coarea/kit/pilot.hpp>

namespace coarea {
namespace {

constexpr int block_side = 4;  // pixels are pooled, so that a noisy one is not its own yardstick

struct Pilot {
    std::vector<double> sums, variances;  // by block
    double work = 0;
};

Pilot run_pilot(const Member& member, const Scene& scene) {
    constexpr std::uint64_t stream = 0x70696c6f74;  // fixed, so that all seeds share one plan
    constexpr std::int64_t passes = 8;
    const Rect frame = scene.camera().frame();
    const int columns = (frame.width + block_side - 1) / block_side;
    const auto block_of = [&](Pixel p) { return p.y / block_side * columns + p.x / block_side; };
    const auto job = member.integrator->start({scene, member.paths, frame});
    Pilot pilot;
    pilot.sums.resize(block_of({frame.width - 1, frame.height - 1}) + 1);
    pilot.variances = pilot.sums;
    std::vector<double> differences(frame.area());
    for (const int replica : {0, 1}) {
        Sink sink(frame, std::numeric_limits<float>::max());
        const auto batch = job->prepare({derive(stream, replica), 0, passes});
        for (std::size_t unit = 0; unit < batch->units(); ++unit) batch->render(unit, sink);
        for (const auto& [pixel, value] : sink.entries()) {
            pilot.sums[block_of(pixel)] += value.mean();
            differences[pixel.y * frame.width + pixel.x] +=
                replica == 0 ? value.mean() : -value.mean();
        }
        for (const auto& [counter, amount] : sink.counts()) {
            pilot.work += counter->cost() * static_cast<double>(amount);
        }
    }
    for (int i = 0; i < frame.area(); ++i)
        pilot.variances[block_of({i % frame.width, i / frame.width})] += square(differences[i]);
    if (pilot.work == 0) pilot.work = Counter::cost_of_uncounted_sample * passes * 2 * frame.area();
    return pilot;
}

struct Finding {
    double energy = 0, energy_variance = 0;
    double variance = 0;  // relative to the sum of all the films
    double work = 0;
};

// Empty if a sample is not finite. The pilot's pixels cannot be replayed; the render's can.
std::vector<Finding> try_out(const std::vector<Member>& members, const Scene& scene) {
    const Camera& camera = scene.camera();
    const auto pixels = static_cast<double>(camera.frame().area());
    const double shrink = min(1, sqrt(std::clamp(pixels / 64, 384.0, 1728.0) / pixels));
    const Scene small = scene.at_width(static_cast<int>(std::ceil(camera.width * shrink)));
    std::vector<Pilot> pilots;
    try {
        for (const Member& member : members) {
            pilots.push_back(call_plugin(*member.integrator, "a pilot render",
                                         [&] { return run_pilot(member, small); }));
        }
    } catch (const NonFiniteSample&) {
        return {};
    }

    std::vector<double> total(pilots.front().sums.size());
    double overall = 0;
    for (const Pilot& pilot : pilots) {
        for (std::size_t i = 0; i < total.size(); ++i) total[i] += pilot.sums[i];
    }
    for (const double value : total) overall += value / static_cast<double>(total.size());
    std::vector<Finding> findings;
    for (const Pilot& pilot : pilots) {
        Finding& finding = findings.emplace_back(0, 0, 0, pilot.work);
        for (std::size_t i = 0; overall > 0 && i < total.size(); ++i) {
            finding.energy += pilot.sums[i];
            finding.energy_variance += pilot.variances[i];
            finding.variance += pilot.variances[i] / (square(total[i]) + square(0.1 * overall));
        }
    }
    return findings;
}

}  // namespace

std::vector<std::int64_t> share_out(const std::vector<Member>& members, const Scene& scene) {
    std::vector<std::int64_t> passes(members.size(), 1);
    const auto findings = members.size() < 2 ? std::vector<Finding>() : try_out(members, scene);
    const auto need = [](const Finding& finding) { return sqrt(finding.variance * finding.work); };
    double total_need = 0, heaviest = 0;
    for (const Finding& finding : findings) {
        total_need += need(finding);
        heaviest = max(heaviest, finding.work);
    }

    // So small a pilot can misjudge, so part of the time is shared equally.
    constexpr double shared_equally = 0.15, most_doublings = 6;
    std::vector<double> rates;
    for (const Finding& finding : findings) {
        const double equal = 1 / static_cast<double>(findings.size());
        const double ideal = total_need > 0 ? need(finding) / total_need : equal;
        rates.push_back(std::lerp(ideal, equal, shared_equally) / finding.work);
    }
    if (rates.empty()) return passes;
    // The least needed member gets one pass, unless that would make a pass of the sum too long.
    const double work_of_sum = min(1 / std::ranges::min(rates), 6 * heaviest);
    for (std::size_t m = 0; m < rates.size(); ++m) {  // powers of two suit Sobol' sequences
        passes[m] =
            1 << std::lround(std::clamp(std::log2(rates[m] * work_of_sum), 0.0, most_doublings));
    }
    return passes;
}

std::size_t most_efficient(const std::vector<Member>& rivals, const Scene& scene) {
    const auto findings = rivals.size() < 2 ? std::vector<Finding>() : try_out(rivals, scene);
    if (findings.empty()) return 0;
    double surely_there = 0;  // which one lucky sample cannot inflate
    for (const Finding& each : findings)
        surely_there = max(surely_there, each.energy - 2 * sqrt(each.energy_variance));
    // One that has not even found most of the light would seem to have little variance.
    const auto cost = [&](const Finding& finding) {
        return std::pair{finding.energy < surely_there / 4, finding.variance * finding.work};
    };
    return std::ranges::min_element(findings, {}, cost) - findings.begin();
}

}  // namespace coarea
