// The group of helpers that is assigned to each computer player. They predict its regions, so that a job costs only its
// brief to send. Nobody is assigned to a player whom they are fighting.
#pragma once

#include <chrono>
#include <map>
#include <span>
#include <vector>

#include "server/jobs/helpers.h"

namespace myriad {

class Assignments {
 public:
  static constexpr std::chrono::minutes enemy_timeout{5};
  static constexpr std::chrono::minutes shortest_assignment{4};

  Assignments(const JobContext& context, Helpers& helpers)
      : helpers_(helpers),
        replicator_(context.replicator),
        clock_(context.clock),
        limits_(context.limits),
        random_(context.secret_random(JobContext::Purpose::assignment_lengths)) {}

  // Whoever has an entity in the regions that the player sees into is an enemy, with their allies, unless allied to it.
  void note_enemies(const Survey& survey, Player player, std::span<const RegionKey> regions);
  bool is_enemy(Player player, Player helper) const;

  // Fills the player's group, and returns its members who can take this job.
  std::vector<Helper*> assign(Player player, const OfferSize& offer);
  // Call before the helper is removed.
  void withdraw(Helper& helper);
  // Dissolves the groups of players that have had no job for a while.
  void sweep();

 private:
  struct Assignment {
    Helper* helper = nullptr;
    Clock::Time until{};
    Clock::Time last_able{};
  };
  struct HelperGroup {
    std::vector<Assignment> assignments;
    std::map<RegionKey, Clock::Time> regions;  // With when each was last needed.
    std::map<Player, Clock::Time> enemies;     // With when each was last met.
    Clock::Time last_job_at{};
    // The helper whose assignment has just ended. It knows the regions, so it would otherwise be chosen again.
    Player just_ended = 0;
  };

  template <class Unwanted>
  void unassign_if(Player player, HelperGroup& group, Unwanted unwanted);
  bool update_regions(HelperGroup& group, std::span<const RegionKey> needed) const;
  void add_members(Player player, HelperGroup& group, const OfferSize& offer);
  void replicate_regions_to(const Helper& helper);

  Helpers& helpers_;
  Replicator& replicator_;
  const Clock& clock_;
  JobLimits limits_;
  Random random_;
  std::map<Player, HelperGroup> groups_;
  Clock::Time swept_at_{};
};

}  // namespace myriad
