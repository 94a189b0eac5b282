// Runs a match's share of a game's code so that a crash or an endless loop there ends the call, and not the process.
// It cannot undo a stray write to memory.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "myriad/schema/state.h"

namespace myriad {

struct Crash {
  std::string cause;
  Id culprit = Id::none;     // None outside any rule.
  bool interrupted = false;  // It was stopped at an arbitrary instruction, so what it was changing cannot be destroyed.
};

// While one exists, it handles the fatal signals. Those from outside `run` go to the earlier handlers.
class CrashGuard {
 public:
  // The limit is on the processor time of each call.
  explicit CrashGuard(std::chrono::milliseconds longest);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

  // On any thread, but not from inside itself. After a crash, the work's local variables are never destroyed.
  std::optional<Crash> run(const std::function<void()>& work) const;

 private:
  std::chrono::milliseconds longest_;
};

}  // namespace myriad
