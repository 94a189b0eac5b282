#include "cluster/coordinator/balancer.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "myriad/fixed/random.h"

namespace myriad::cluster {

Balancer::Balancer(BalanceRules rules, std::vector<Member> workers, std::vector<RegionSample> samples)
    : rules_(rules), layout_{divide(std::move(workers), std::move(samples))} {}

void Balancer::record_load(Member worker, Clock::Time load, std::vector<RegionSample> samples) {
  const Clock::Time measured = loads_[worker] += load;
  // A worker knows how its regions compare with one another, and the clock says what they come to on its machine.
  double guessed = 0;
  for (const RegionSample& sample : samples) guessed += static_cast<double>(sample.load);
  const double nanoseconds = 1000 * static_cast<double>(measured.count());
  for (RegionSample& sample : samples) {
    sample.load = 1 + static_cast<uint64_t>(static_cast<double>(sample.load) * nanoseconds / std::max(guessed, 1.0));
    samples_.push_back(sample);
  }
}

bool Balancer::is_uneven() {
  Clock::Time total{};
  Clock::Time busiest{};
  for (const auto& entry : loads_) {
    total += entry.second;
    busiest = std::max(busiest, entry.second);
  }
  imbalance_ = total.count() == 0 ? 1
                                  : static_cast<double>(busiest.count()) * static_cast<double>(loads_.size()) /
                                        static_cast<double>(total.count());
  return imbalance_ > rules_.tolerance && busiest >= rules_.least_load * static_cast<int64_t>(ticks_recorded_);
}

Balancer::Step Balancer::plan(Tick tick, const std::vector<Member>& wanted) {
  if (!is_settled()) {
    if (!next_workers_.empty()) redivide(tick);
    advance_front();
    loads_.clear();
    ticks_recorded_ = 0;
    return {.layout_changed = true};
  }
  // The tick of a move is no measure of anything.
  if (ticks_recorded_++ == 0) loads_.clear();
  const std::vector<Member>& present = layout_.division.workers;
  const bool measured = ticks_recorded_ > rules_.ticks_measured;
  shuffling_ = rules_.shuffle_ticks != 0 && tick % rules_.shuffle_ticks == 0;
  if ((measured && is_uneven()) || shuffling_ || !std::ranges::is_permutation(wanted, present)) {
    // Those that stay keep their order, and so most of their areas.
    next_workers_ = wanted;
    std::ranges::stable_sort(next_workers_, {}, [&](Member worker) { return std::ranges::find(present, worker); });
    return {.wants_samples = true};
  }
  if (measured) {
    loads_.clear();
    ticks_recorded_ = 1;
  }
  return {};
}

void Balancer::redivide(Tick tick) {
  std::vector<Member> workers = std::exchange(next_workers_, {});
  std::vector<uint32_t> shares;
  if (shuffling_) {
    Random random(tick);
    std::swap(workers.front(), workers[random.below(static_cast<uint32_t>(workers.size()))]);
    while (shares.size() < workers.size()) shares.push_back(2 + random.below(3));
    ++layout_.deal;
  }
  Division division = divide(std::move(workers), samples_, layout_.division, shares);
  layout_.outgoing = std::exchange(layout_.division, std::move(division));
  std::erase_if(samples_, [&](const RegionSample& sample) {
    return sample.key.is_hold() || layout_.division.owner_of(sample.key) == layout_.outgoing.owner_of(sample.key);
  });
  std::ranges::sort(samples_, std::greater(), &RegionSample::key);
}

void Balancer::advance_front() {
  for (uint64_t moved = 0; !samples_.empty() && moved < rules_.entities_moved_per_tick; samples_.pop_back())
    moved += samples_.back().entities;
  if (samples_.empty()) {
    layout_.outgoing = {};
  } else {
    layout_.front = samples_.back().key;
  }
}

}  // namespace myriad::cluster
