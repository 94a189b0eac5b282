// A Unix socket that only its owner can reach, carrying one question and one answer on each connection.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace myriad::net {

// Closes what it holds.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// It has no thread, and never blocks.
class ControlSocket {
 public:
  static constexpr size_t most_question_bytes = size_t{4} << 20U;
  static constexpr size_t most_callers = 16;
  static constexpr std::chrono::seconds longest_call{30};

  struct Question {
    uint64_t caller = 0;
    std::string bytes;
  };

  // Replaces a socket left by a crash, so the caller must hold the directory's lock. Throws a Refusal.
  explicit ControlSocket(std::filesystem::path path);
  ~ControlSocket();

  // Also sends what it can of the answers.
  std::vector<Question> poll();
  void answer(uint64_t caller, std::string bytes);

 private:
  struct Call {
    Descriptor socket;
    std::chrono::steady_clock::time_point deadline;
    std::string question = {};
    bool asked = false;
    std::optional<std::string> unsent = {};
  };

  // False when the call is over.
  static bool advance(uint64_t caller, Call& call, std::vector<Question>& questions);

  std::filesystem::path path_;
  Descriptor listener_;
  uint64_t last_caller_ = 0;
  std::map<uint64_t, Call> calls_;
};

// Waits for the answer. Throws a Refusal if none comes.
std::string ask_control_socket(const std::filesystem::path& path, std::string_view question);

}  // namespace myriad::net
