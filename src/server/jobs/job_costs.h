// What each duty costs the server when it does it itself. Handing a job out has a price too, so cheap ones stay.
#pragma once

#include <chrono>
#include <ctime>
#include <map>
#include <utility>

#include "myriad/sim/entity.h"

namespace myriad {

class JobCosts {
 public:
  using Time = std::chrono::nanoseconds;

  // Of the calling thread's processor, which other work does not disturb.
  static Time now() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + Time(time.tv_nsec);
  }

  void note(Player player, size_t job, Time taken) {
    for (const Player whose : {player, anyone}) {
      Time& usual = usual_.try_emplace({whose, job}, taken).first->second;
      usual += (taken - usual) / 4;
    }
  }
  // For a player's first job of a kind, what it has cost for others; and for the very first, nothing.
  Time expected(Player player, size_t job) const {
    auto found = usual_.find({player, job});
    if (found == usual_.end()) found = usual_.find({anyone, job});
    return found == usual_.end() ? Time() : found->second;
  }

 private:
  static constexpr Player anyone = 0;

  std::map<std::pair<Player, size_t>, Time> usual_;
};

}  // namespace myriad
