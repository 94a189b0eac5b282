// Tells one player, from a whole world, what its last tick had for them and what has changed in their briefing.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/game/command_checks.h"

namespace myriad::protocol {

class BriefingSender {
 public:
  std::vector<Value> after_tick(const Simulation& world, Player player) {
    std::vector<Value> news;
    if (player == 0) return news;
    for (const Notice& notice : std::ranges::equal_range(world.notices(), player, {}, &Notice::player))
      news.push_back(notice.body);
    add_changes(world, player, news);
    return news;
  }

  // The whole briefing.
  std::vector<Value> afresh(const Simulation& world, Player player) {
    std::vector<Value> news;
    told_.clear();
    if (player != 0) add_changes(world, player, news);
    return news;
  }

  // The parts of the briefing that differ from those last returned.
  std::vector<Value> changes(const Simulation& world, Player player) {
    std::vector<Value> news;
    add_changes(world, player, news);
    return news;
  }

 private:
  void add_changes(const Simulation& world, Player player, std::vector<Value>& news) {
    if (world.game().briefing == nullptr) return;
    const std::vector<Value> parts = briefing_for(Survey(world), player);
    told_.resize(parts.size());
    for (size_t nth = 0; nth < parts.size(); ++nth) {
      const uint64_t hash = parts[nth].hash();
      if (std::exchange(told_[nth], hash) != hash) news.push_back(parts[nth]);
    }
  }

  std::vector<uint64_t> told_;
};

}  // namespace myriad::protocol
