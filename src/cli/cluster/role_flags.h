// The flags that several of a cluster's commands share.
#pragma once

#include "cli/world_flags.h"
#include "cluster/coordinator/coordinator.h"
#include "cluster/transport/nats_link.h"

namespace myriad::cli {

std::vector<Flag> declare_nats(cluster::NatsOptions& nats, bool required = true);

// How the world is run, whichever coordinator leads.
struct CoordinatorFlags {
  std::optional<int64_t> checkpoint_ticks;
  std::optional<int64_t> checkpoint_seconds;
  std::optional<int64_t> rewind_ticks;
  std::optional<int64_t> rewind_minutes;
  int64_t shuffle_ticks = 0;
  bool keep_journal = false;
  bool upgrade = false;
  bool accept_loss = false;
  bool replay_anyway = false;
  bool discard_journal = false;

  std::vector<Flag> declare();
  cluster::CoordinatorOptions options() const;
};

// The world flags that a gateway uses too, for its matches and for reloading the balance.
std::vector<Flag> declare_map_and_balance(WorldFlags& world, const Games& games);

Flag workers_flag(int64_t& workers, std::string help, bool required = false);
Flag shuffle_flag(int64_t& ticks);

// A command line that gives these flags the values that they have now.
std::vector<std::string> arguments_for(const std::vector<Flag>& flags);

}  // namespace myriad::cli
