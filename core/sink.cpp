#include <coarea/film.hpp>
#include <coarea/sink.hpp>

namespace coarea {
namespace {

template <class Key, class Value>
Value& slot(Sink::Table<Key, Value>& table, const Key& key) {
    for (auto& [known, value] : table) {
        if (known == &key) return value;
    }
    return table.emplace_back(&key, Value{}).second;
}

}  // namespace

float keep_largest(std::vector<float>& weights) {
    if (weights.size() < Film::kept_weights) return 0;
    const auto last = weights.begin() + Film::kept_weights - 1;
    std::ranges::nth_element(weights, last, std::greater());
    weights.resize(Film::kept_weights);
    return weights.back();
}

void Sink::add(const Layer& layer, Pixel pixel, const Rgb& value) {
    if (!window_.contains(pixel)) return;
    slot(layers_, layer).push_back({pixel, (value * scale_).as<float>()});
}

void Sink::weigh(Pixel pixel, double weight) {
    if (!window_.contains(pixel)) return;
    const auto scaled = static_cast<float>(abs(weight) * scale_);
    // A trace goes on to the end of the unit, so that it shows the sample at fault.
    if (!std::isfinite(scaled) && !traced_) throw NonFiniteSample(pixel);
    if (!(scaled > threshold_)) return;
    weights_.push_back(scaled);
    if (weights_.size() == 2 * Film::kept_weights) threshold_ = keep_largest(weights_);
}

void Sink::count(const Counter& counter, std::uint64_t amount) { slot(counts_, counter) += amount; }

}  // namespace coarea
