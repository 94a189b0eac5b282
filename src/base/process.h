// Another program, started without a shell. It does not outlive this one.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace myriad {

inline constexpr size_t most_output_bytes = size_t{64} << 10U;

class Process {
 public:
  enum class Capture : uint8_t { nothing, output, output_and_errors };

  // In a group of its own, it does not get the terminal's Ctrl-C.
  enum class Group : uint8_t { shared, own };

  // Throws a Refusal if it cannot be started.
  Process(std::vector<std::string> words, Capture capture, Group group = Group::shared);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Asks it to stop, and waits.
  ~Process();

  // Waits for it. Empty once the program has ended.
  std::string read_line() const;
  // Keeps the first `most_output_bytes`.
  std::string read_all() const;
  // From now on, what it prints goes to this program's output.
  void pass_output_on() const;
  pid_t id() const { return id_; }
  void signal(int number) const;
  bool has_ended();
  // Its exit code, or 128 plus the signal that ended it.
  int wait();

 private:
  void reap(int options);

  pid_t id_ = 0;
  int output_ = -1;
  std::optional<int> code_;
};

// What it printed, if it fails.
std::optional<std::string> complaint_of(std::vector<std::string> words);

std::filesystem::path this_program();

}  // namespace myriad
