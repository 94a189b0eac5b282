#include "cluster/layout.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace myriad::cluster {
namespace {

constexpr uint8_t axes = 3;
// In variance: a cut turns once the load is spread half as far again in another direction.
constexpr double spread_that_turns_a_cut = 2.25;

// The other coordinates break ties, so a cut can take a step in the middle of a row.
std::array<int32_t, axes> along(const RegionKey& key, uint8_t axis) {
  if (axis == 0) return {key.x, key.y, key.z};
  return axis == 1 ? std::array{key.y, key.x, key.z} : std::array{key.z, key.x, key.y};
}

double spread(std::span<const RegionSample> samples, uint8_t axis) {
  double total = 0;
  double mean = 0;
  for (const RegionSample& sample : samples) {
    total += static_cast<double>(sample.load);
    mean += static_cast<double>(sample.load) * along(sample.key, axis)[0];
  }
  double sum = 0;
  for (const RegionSample& sample : total == 0 ? std::span<const RegionSample>() : samples) {
    const double offset = along(sample.key, axis)[0] - mean / total;
    sum += static_cast<double>(sample.load) * offset * offset;
  }
  return sum;
}

struct Divider {
  void cut(std::span<RegionSample> samples, size_t first, size_t end) {
    if (end - first < 2) return;
    const size_t middle = first + (end - first) / 2;
    const uint8_t axis = choose_axis(samples, middle - 1);
    std::ranges::sort(samples, {}, [&](const RegionSample& sample) { return along(sample.key, axis); });
    double load = 0;
    for (const RegionSample& sample : samples) load += static_cast<double>(sample.load);
    double wanted = load * share_of(first, middle) / share_of(first, end);
    size_t count = 0;
    for (; count + 1 < samples.size() && static_cast<double>(samples[count].load) / 2 < wanted; ++count)
      wanted -= static_cast<double>(samples[count].load);
    made.cuts[middle - 1] = {axis, samples.empty() ? RegionKey() : samples[count].key};
    cut(samples.first(count), first, middle);
    cut(samples.subspan(count), middle, end);
  }

  uint8_t choose_axis(std::span<const RegionSample> samples, size_t index) const {
    std::array<double, axes> spreads{};
    for (uint8_t axis = 0; axis < axes; ++axis) spreads[axis] = spread(samples, axis);
    if (index < before.cuts.size()) spreads[before.cuts[index].axis % axes] *= spread_that_turns_a_cut;
    return static_cast<uint8_t>(std::ranges::max_element(spreads) - spreads.begin());
  }

  double share_of(size_t first, size_t end) const {
    if (shares.empty()) return static_cast<double>(end - first);
    const auto some = shares.subspan(first, end - first);
    return std::accumulate(some.begin(), some.end(), 0.0);
  }

  const Division& before;
  std::span<const uint32_t> shares;
  Division made;
};

}  // namespace

Member Division::owner_of(const RegionKey& key) const {
  size_t first = 0;
  for (size_t end = workers.size(); end - first > 1;) {
    const size_t middle = first + (end - first) / 2;
    const Cut& cut = cuts[middle - 1];
    (along(key, cut.axis) < along(cut.first_beyond, cut.axis) ? end : first) = middle;
  }
  return workers[first];
}

Division divide(std::vector<Member> workers, std::vector<RegionSample> samples, const Division& before,
                std::span<const uint32_t> shares) {
  std::erase_if(samples, [](const RegionSample& sample) { return sample.key.is_hold(); });
  const size_t count = workers.size();
  Divider divider = {before, shares, {std::move(workers), std::vector<Division::Cut>(count - 1)}};
  divider.cut(samples, 0, count);
  return std::move(divider.made);
}

std::vector<Member> Layout::workers() const {
  std::vector<Member> all = division.workers;
  for (const Member worker : outgoing.workers) {
    if (std::ranges::count(all, worker) == 0) all.push_back(worker);
  }
  return all;
}

// The highest hash wins each slot, so a worker that comes or goes moves only its own.
Ownership::Ownership(Layout layout) : layout_(std::move(layout)), workers_(layout_.workers()) {
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    slots_[slot] = std::ranges::max(layout_.division.workers, {},
                                    [&](Member worker) { return hash_of(slot, worker, layout_.deal); });
  }
}

Member Ownership::of_region(const RegionKey& key) const {
  if (key.is_hold()) return slots_[raw(key.place) % slots_.size()];
  return (layout_.outgoing.workers.empty() || key < layout_.front ? layout_.division : layout_.outgoing).owner_of(key);
}

}  // namespace myriad::cluster
