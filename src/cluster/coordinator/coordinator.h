// A coordinator: whichever holds the lease puts the inputs in order, journals them, and says who steps what.
#pragma once

#include "base/refusal.h"
#include "cluster/coordinator/balancer.h"
#include "cluster/log/durable_log.h"
#include "cluster/role.h"
#include "sim/simulation.h"

namespace myriad::cluster {

inline constexpr std::chrono::seconds default_checkpoint_period(10);

// No fix gets the world past a tick, so starting this build again cannot help.
class UnrepairableCrash : public Refusal {
 public:
  static constexpr int exit_code = 3;
  using Refusal::Refusal;
};

struct TickReport {
  Tick tick = 0;
  std::map<Member, Clock::Time> loads;
  Traffic traffic;
  std::optional<WorldTotals> totals;  // With each checkpoint.
};

struct CoordinatorOptions {
  // If the cluster has no world yet.
  std::function<std::unique_ptr<Simulation>()> create;
  std::string game;          // If given, a world of another is refused.
  size_t first_workers = 1;  // How many to wait for at the start. After a failure, one will do.
  bool paced = true;         // Otherwise ticks run as fast as they can.
  std::optional<Tick> last_tick;
  // Where given, these two win over the two after them.
  std::optional<Tick> checkpoint_ticks;
  std::optional<Tick> rewind_ticks;
  std::chrono::seconds checkpoint_period = default_checkpoint_period;
  std::chrono::seconds rewind_window{};  // How much history is kept, beyond the last two checkpoints.
  bool keep_journal = false;             // Keeps all of it.
  bool upgrade = false;                  // Takes on a world that other rules left.
  bool accept_loss = false;              // These three are as in StoreOptions.
  bool replay_anyway = false;
  bool discard_journal = false;
  bool repair_crashes = false;  // Of rules, when no worker gets past a tick. It forks, and loads the whole world.
  bool keep_build = false;      // This process's, so that a later one can replay the journal.
  BalanceRules balance;
  // Called before an upgrade changes the logs. It must call `keep_lease` often, and may throw a Refusal.
  std::function<void(DurableLog&, const std::function<void()>& keep_lease)> back_up;
  // For benchmarks and tests. It may change the inputs of the computer players.
  std::function<void(Tick, std::map<Player, std::vector<Input>>&)> amend;
  std::function<void(const TickReport&)> on_tick;
};

// Returns once it has been asked to stop or has run the last tick, with a checkpoint if it was leading.
// Throws a Refusal if the world is not one that it can run.
void run_coordinator(const RoleContext& context, const CoordinatorOptions& options);

}  // namespace myriad::cluster
