// The running matches, on disk, so that they go on after a restart or a crash. A thread of its own does the writing, in
// the order of the calls, with one sync for all that has gathered meanwhile. Any thread may call.
#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "protocol/lobby/recording.h"
#include "store/journal/journal.h"
#include "store/sqlite/sqlite.h"

namespace myriad {

// Rises with any change to the tables, or to the fields of a record that they hold.
inline constexpr int match_journal_format_version = 1;

struct JournaledCommand {
  AppliedRequest request;
  BitWriter encoded;  // As in a round.
};

struct JournaledMatch {
  std::string code;
  std::string room;                        // As given to `put_room`.
  protocol::Recording replay;              // Up to the checkpoint, or to where it stopped.
  protocol::Keyframe checkpoint;           // It shares no bytes.
  std::vector<std::string> rounds;         // After the checkpoint.
  std::vector<JournaledCommand> commands;  // The latest, oldest first. The last may be in no round yet.
};

class MatchJournal {
 public:
  static constexpr size_t most_unwritten_bytes = size_t{64} << 20U;

  // Throws a Refusal if the file cannot be opened.
  explicit MatchJournal(const std::filesystem::path& file);
  // Writes what is waiting.
  ~MatchJournal();

  // Writes what is waiting, and reads every match. One that is damaged is logged and removed. For the calling thread
  // alone, while no other calls.
  std::vector<JournaledMatch> load();

  // Replaces whatever has this code. The recording has only its first keyframe, which is also the checkpoint.
  void begin(const std::string& code, const protocol::Recording& replay, std::string room);
  void put_room(const std::string& code, std::string room);
  // Returns a position for `is_durable`.
  uint64_t add_command(const std::string& code, JournaledCommand command);
  // `tick` is the one that it leads to.
  void add_round(const std::string& code, Tick tick, std::string frame);
  void add_keyframe(const std::string& code, protocol::Keyframe keyframe);
  // Drops the rounds that neither the replay nor a recovery needs, and the commands from before the last checkpoint.
  void put_checkpoint(const std::string& code, protocol::Keyframe checkpoint, const protocol::RecordingHeader& replay);
  void remove(const std::string& code);

  bool is_durable(uint64_t position) const { return position <= written_; }
  // While writes fail or too much is waiting, matches must stand still.
  bool is_stalled() const { return failing_ || unwritten_bytes_ > most_unwritten_bytes; }

 private:
  struct Write {
    size_t bytes = 0;
    std::function<void()> run;
  };

  uint64_t queue(size_t bytes, std::function<void()> run);
  void start_writing();
  void work(const std::stop_token& stop);
  bool commit();
  void erase(const std::string& code);

  Database database_;
  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::vector<Write> waiting_;
  std::vector<Write> writing_;  // The writer's own, kept while the disk refuses them.
  uint64_t queued_ = 0;
  std::atomic<uint64_t> written_ = 0;
  std::atomic<size_t> unwritten_bytes_ = 0;
  std::atomic<bool> failing_ = false;
  std::jthread thread_;
};

}  // namespace myriad
