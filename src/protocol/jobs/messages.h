// What a client that helps with jobs says, and is told. Binary only. The offer itself is a frame: see jobs/frames.h.
#pragma once

#include <cstdint>
#include <string>

#include "myriad/schema/describe.h"

namespace myriad::protocol {

inline constexpr size_t most_answer_bytes = 3500;  // So that it fits the smallest `limits.frame_bytes`.

// Opts in or out, for this connection. The answer is `HelperStatus`.
struct SetHelping {
  bool on = true;

  static void describe(Describe<SetHelping>& help);
};

struct JobAnswer {
  uint64_t job = 0;
  std::string commands;  // Empty to decline.

  static void describe(Describe<JobAnswer>& answer);
};

enum class HelperRole : uint8_t { none, on_trial, voter, excluded };

// Also sent whenever the role changes.
struct HelperStatus {
  HelperRole role = HelperRole::none;

  static void describe(Describe<HelperStatus>& helping);
};

}  // namespace myriad::protocol
