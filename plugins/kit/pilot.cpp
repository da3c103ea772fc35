#include <coarea/blame.hpp>
#include <coarea/kit/pilot.hpp>

#include <bit>
#include <numeric>

namespace coarea {
namespace {

constexpr int block_side = 4;  // pixels are pooled, so that a noisy one is not its own yardstick

struct Pilot {
    std::vector<double> sums, variances;  // by block
    double work = 0;

    double energy() const { return std::accumulate(sums.begin(), sums.end(), 0.0); }
    double noise() const { return sqrt(std::accumulate(variances.begin(), variances.end(), 0.0)); }
    // Relative variance times work, where the picture's blocks are truly `picture`.
    double cost(const std::vector<double>& picture) const {
        const double floor = 0.1 * std::accumulate(picture.begin(), picture.end(), 0.0) /
                             static_cast<double>(picture.size());
        double variance = 0;
        for (std::size_t i = 0; floor > 0 && i < picture.size(); ++i)
            variance += variances[i] / (square(picture[i]) + square(floor));
        return variance * work;
    }
};

// The figures are those of 8 passes a replica, measured over `length` times as many.
Pilot run_pilot(const Member& member, const Scene& scene, int length) {
    constexpr std::uint64_t stream = 0x70696c6f74;  // fixed, so that all seeds share one plan
    const std::int64_t passes = std::int64_t{8} * length;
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
    for (auto* figures : {&pilot.sums, &pilot.variances}) {
        for (double& figure : *figures) figure /= length;
    }
    pilot.work /= length;
    return pilot;
}

// Empty if there is no choice, or if a sample is not finite: only the render can replay that.
std::vector<Pilot> try_out(const std::vector<Member>& members, const Scene& scene) {
    if (members.size() < 2) return {};
    const Camera& camera = scene.camera();
    const auto pixels = static_cast<double>(camera.frame().area());
    const double shrink = min(1, sqrt(std::clamp(pixels / 64, 384.0, 1728.0) / pixels));
    const Scene small = scene.at_width(static_cast<int>(std::ceil(camera.width * shrink)));
    std::vector<Pilot> pilots;
    const auto run = [&](const Member& member, int length) {
        return call_plugin(*member.integrator, "a pilot render",
                           [&] { return run_pilot(member, small, length); });
    };
    try {
        for (const Member& member : members) pilots.push_back(run(member, 1));
        // A cheap member can afford to look longer for its rare, heavy samples.
        const double heaviest = std::ranges::max(pilots, {}, &Pilot::work).work;
        for (std::size_t m = 0; m < members.size(); ++m) {
            const auto length =
                std::bit_floor(static_cast<unsigned>(min(heaviest / pilots[m].work, 32)));
            if (length > 2) pilots[m] = run(members[m], static_cast<int>(length));
        }
    } catch (const NonFiniteSample&) {
        return {};
    }
    return pilots;
}

}  // namespace

std::vector<std::int64_t> share_out(const std::vector<Member>& members, const Scene& scene) {
    std::vector<std::int64_t> passes(members.size(), 1);
    const std::vector<Pilot> pilots = try_out(members, scene);
    if (pilots.empty()) return passes;
    std::vector<double> picture(pilots.front().sums.size());
    for (const Pilot& pilot : pilots)
        std::ranges::transform(picture, pilot.sums, picture.begin(), std::plus());
    double total_need = 0;
    for (const Pilot& pilot : pilots) total_need += sqrt(pilot.cost(picture));

    // So small a pilot can misjudge, so part of the time is shared equally.
    constexpr double shared_equally = 0.15, most_doublings = 6;
    std::vector<double> rates;
    for (const Pilot& pilot : pilots) {
        const double equal = 1 / static_cast<double>(pilots.size());
        const double ideal = total_need > 0 ? sqrt(pilot.cost(picture)) / total_need : equal;
        rates.push_back(std::lerp(ideal, equal, shared_equally) / pilot.work);
    }
    // The least needed member gets one pass, unless that would make a pass of the sum too long.
    const double heaviest = std::ranges::max(pilots, {}, &Pilot::work).work;
    // A render can stop only between passes, and those of a large film take seconds.
    const double longest = scene.camera().frame().area() > 1 << 20 ? heaviest : 3 * heaviest;
    const double work_of_sum = min(1 / std::ranges::min(rates), longest);
    for (std::size_t m = 0; m < rates.size(); ++m) {  // powers of two suit Sobol' sequences
        passes[m] =
            1 << std::lround(std::clamp(std::log2(rates[m] * work_of_sum), 0.0, most_doublings));
    }
    return passes;
}

std::size_t most_efficient(const std::vector<Member>& rivals, const Scene& scene) {
    const std::vector<Pilot> pilots = try_out(rivals, scene);
    if (pilots.empty()) return 0;
    // All are measured by the cleanest picture, since a lucky sample would hide in its own.
    const Pilot& cleanest = *std::ranges::min_element(pilots, {}, [](const Pilot& pilot) {
        return pilot.energy() > 0 ? pilot.noise() / pilot.energy() : infinity;
    });
    // One that has not even found most of the light would seem to have little variance.
    const auto cost = [&](const Pilot& pilot) {
        return std::pair{pilot.energy() < cleanest.energy() / 4, pilot.cost(cleanest.sums)};
    };
    return std::ranges::min_element(pilots, {}, cost) - pilots.begin();
}

}  // namespace coarea
