// A rule that crashes is named, with its tick, and cannot trap a server in a loop of restarts.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

// While it lasts, a crash inside one of the world's rules is reported on stderr before the process dies of it.
class CrashReporter {
 public:
  explicit CrashReporter(const Simulation& world, bool as_json = false);
  CrashReporter(const CrashReporter&) = delete;
  CrashReporter& operator=(const CrashReporter&) = delete;
  ~CrashReporter();
};

struct DryRun {
  bool survived = false;
  Id culprit = Id::none;  // None for a crash outside any rule.
  std::string cause;
  // Of the culprit's inbox.
  struct Inbox {
    uint32_t size = 0;
    bool has_removal = false;
    const Type* last_type = nullptr;
    Id last_sender = Id::none;
  } inbox = {};
};

// Runs the next tick in a child process, leaving the world as it is. The limit is on processor time.
DryRun dry_run(Simulation& world, const std::vector<Input>& inputs, std::chrono::milliseconds longest);
// Whether a service that has mail on the next tick crashes with nothing to read, where a new one would not.
bool is_state_at_fault(Simulation& world, const std::vector<Input>& inputs, Id service,
                       std::chrono::milliseconds longest);

// "entity 93", or "the planner of player 7".
std::string rule_holder(const Game& game, Id id);

}  // namespace myriad
