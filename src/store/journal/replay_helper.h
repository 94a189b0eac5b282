// What a build asks of a kept one, which it starts as `PROGRAM replay-helper`. Every later release must be able to ask
// every kept build, so a request's layout never changes: something new is a new task.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/sandbox.h"
#include "schema/bits.h"

namespace myriad {

inline constexpr std::string_view replay_helper_command_name = "replay-helper";
inline constexpr uint32_t helper_format_version = 1;

struct HelperRequest {
  // The values are passed on, so they never change.
  enum class Task : uint8_t { server_journal, cluster_journal, recording };

  uint64_t rules = 0;
  Task task = Task::server_journal;
  std::string body;

  std::string write() const;
  // These two throw a Refusal.
  static HelperRequest read(std::string_view bytes);
  std::string answer_from(const Executable& build) const;
};

// For a request's body or an answer that has been read to its end. Throws a Refusal.
void expect_whole_exchange(BitReader& in);

}  // namespace myriad
