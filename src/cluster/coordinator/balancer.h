// Decides, tick by tick, when to measure the regions and which to move.
#pragma once

#include <map>
#include <optional>

#include "base/clock.h"
#include "cluster/layout.h"

namespace myriad::cluster {

struct BalanceRules {
  Tick ticks_measured = 20;
  // Nothing moves until the busiest worker is this far above the mean, and this busy on each tick.
  double tolerance = 1.15;
  Clock::Time least_load = std::chrono::milliseconds(2);
  // Every worker waits while regions move.
  uint32_t entities_moved_per_tick = 20'000;
  // To test hand-over: divide the world at random this often. Zero for never.
  Tick shuffle_ticks = 0;
};

class Balancer {
 public:
  Balancer(BalanceRules rules, std::vector<Member> workers, std::vector<RegionSample> samples);

  const Layout& layout() const { return layout_; }
  // The busiest worker's load over the mean, as last measured.
  double imbalance() const { return imbalance_; }
  bool is_settled() const { return layout_.outgoing.workers.empty() && next_workers_.empty(); }

  // After each tick, for each worker. The samples are there if they were asked for.
  void record_load(Member worker, Clock::Time load, std::vector<RegionSample> samples);

  struct Step {
    bool layout_changed = false;
    bool wants_samples = false;
  };
  // Before each tick, with the workers that should have a share.
  Step plan(Tick tick, const std::vector<Member>& wanted);

 private:
  bool is_uneven();
  void redivide(Tick tick);
  void advance_front();

  BalanceRules rules_;
  Layout layout_;
  std::map<Member, Clock::Time> loads_;
  Tick ticks_recorded_ = 0;
  double imbalance_ = 1;
  std::vector<Member> next_workers_;
  bool shuffling_ = false;
  std::vector<RegionSample> samples_;  // While the front advances, those still to move, last first.
};

}  // namespace myriad::cluster
