// The helpers that are posted to each computer player. They are lent its regions by predicted delivery, so that a job
// costs only its brief to send. Nobody is posted to a player whom they are fighting.
#pragma once

#include <chrono>
#include <map>
#include <span>
#include <vector>

#include "server/jobs/helpers.h"

namespace myriad {

class Assignments {
 public:
  static constexpr std::chrono::minutes grudge{5};
  static constexpr std::chrono::minutes shortest_posting{4};

  Assignments(Helpers& helpers, Worker& worker, const Clock& clock, const JobLimits& limits, Random random)
      : helpers_(helpers), worker_(worker), clock_(clock), limits_(limits), random_(random) {}

  // Whoever has an entity in the regions that the player sees into is a foe, with their allies, unless allied to it.
  void note_foes(const Survey& survey, Player player, std::span<const RegionKey> regions);
  bool is_foe(Player player, Player helper) const;

  // Brings the player's crew up to strength, and returns those of it who can take this job.
  std::vector<Helper*> muster(Player player, const Freight& freight);
  // Call before the helper is removed.
  void withdraw(Helper& helper);
  // Disbands the crews of players that have had no job for a while.
  void sweep();

 private:
  struct Posting {
    Helper* helper = nullptr;
    Clock::Time until{};
    Clock::Time last_able{};
  };
  struct Crew {
    std::vector<Posting> postings;
    std::map<RegionKey, Clock::Time> regions;  // With when each was last needed.
    std::map<Player, Clock::Time> foes;        // With when each was last met.
    Clock::Time mustered_at{};
    Player relieved = 0;  // Its posting has just ended. It knows the regions, so it would otherwise be chosen again.
  };

  template <class Unwanted>
  void dismiss_if(Player player, Crew& crew, Unwanted unwanted);
  bool update_regions(Crew& crew, std::span<const RegionKey> needed) const;
  void recruit(Player player, Crew& crew, const Freight& freight);
  void lend_to(const Helper& helper);

  Helpers& helpers_;
  Worker& worker_;
  const Clock& clock_;
  JobLimits limits_;
  Random random_;
  std::map<Player, Crew> assignments_;
  Clock::Time swept_at_{};
};

}  // namespace myriad
