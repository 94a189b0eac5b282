// Spreads a tick's services and regions over the threads, and gathers what their rules produce.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/simulation.h"
#include "sim/tick/service_stepper.h"

namespace myriad {

// When a stepped region lets go of the previous tick. One that is watched, or in space, always waits for the commit.
enum class OldRows : uint8_t { release_early, keep_until_commit };

class RuleRunner {
 public:
  RuleRunner(const Simulation& world, RegionStore& store);
  RuleRunner(const RuleRunner&) = delete;
  RuleRunner& operator=(const RuleRunner&) = delete;
  ~RuleRunner();

  // Both must last until the commit.
  void begin_tick(std::span<const Relocation> relocations, const MailFilter& filter);
  void run_services(std::vector<ServiceInbox> inboxes);
  // Rows can be released early only if these are all the regions that the tick steps.
  void run_regions(std::span<RegionState* const> regions, OldRows old_rows);
  void collect(StepOutput& into);

 private:
  struct ThreadState;

  const Simulation& world_;
  RegionStore& store_;
  TickContext context_;
  std::vector<std::unique_ptr<ThreadState>> threads_;
};

}  // namespace myriad
