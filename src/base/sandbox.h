// Runs a program that is held in memory, and that need not be trusted. It can compute, read what anybody may, and
// write to its own output. It cannot change a file, open a socket or send a signal, and root runs it as `nobody`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace myriad {

inline constexpr size_t most_sandboxed_bytes = size_t{16} << 30U;

struct Executable {
  std::string program;
  std::vector<std::string> libraries;  // Loaded in this order, in place of the system's.
  // Then it runs as root where root cannot become another user, as in a container without capabilities.
  bool written_by_root_alone = false;
};

// Returns its output. Throws a Refusal, with its errors, if it cannot be started or does not exit with 0.
std::string run_sandboxed(const Executable& executable, std::vector<std::string> words, std::string_view input);

}  // namespace myriad
