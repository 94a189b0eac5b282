// Recordings by name, in a folder or else in memory. Past its size the oldest go, though never the newest. Those of a
// source that has more than its share go first, so one source can push out only that much of the others'.
// A thread of its own does the writing, and any thread may call.
#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "protocol/lobby/recording.h"

namespace myriad {

// What another store needs to know before it copies one.
struct StoredRecording {
  std::string name;
  std::string source;
  uint64_t size = 0;
  int64_t ended_at = 0;

  static void describe(Describe<StoredRecording>& recording);
};

class RecordingStore {
 public:
  static constexpr size_t most_recordings = 10'000;
  static constexpr size_t most_unwritten = 128;
  static constexpr uint64_t shares = 8;

  // Takes over the folder's files that end in `extension`. Throws a Refusal if the folder cannot be made.
  RecordingStore(std::filesystem::path folder, std::string extension, uint64_t most_bytes);
  // Writes what is waiting.
  ~RecordingStore();

  // Returns its name: the stem and the extension. Empty if too many are waiting for the disk.
  // The source is one word for whoever caused it, such as an address. An empty one has no share to keep to.
  std::string put(const std::string& stem, protocol::Recording recording, const std::string& source = "");
  // The file's bytes, or null. Those who fetch the same one at once share them.
  std::shared_ptr<const std::string> fetch(const std::string& name);
  // Newest first, for as long as the visit returns true.
  void browse(const std::function<bool(const std::string& name, const protocol::RecordingHeader&,
                                       const std::string& source)>& visit);

  // For copying between stores. Recordings are numbered from 1, as they are found or written.
  uint64_t last_number();
  std::vector<StoredRecording> stored_after(uint64_t number);
  // Empty if it has gone.
  std::string read_part(const std::string& name, uint64_t offset, size_t most_bytes);
  bool has(const std::string& name);
  bool is_writing();
  // It takes its place by when it ended. One that cannot be read, or whose name is not a plain file's, is ignored.
  void put_copy(const StoredRecording& recording, std::string bytes);

 private:
  struct Item {
    std::string name;
    protocol::RecordingHeader header;
    std::string source;
    uint64_t size = 0;
    std::shared_ptr<const protocol::Recording> unwritten;
    std::shared_ptr<const std::string> in_memory;
    std::weak_ptr<const std::string> lent;
    uint64_t number = 0;  // Zero until it is written.
  };

  struct Usage {
    uint64_t bytes = 0;
    size_t recordings = 0;
  };

  void scan_folder();
  void count(Item& item);
  void write(const Item& item, const std::string& bytes) const;
  // Moves a copy that has just been written back among those that ended before and after it.
  void sort_in_copy();
  bool exceeds_its_share(const Item& item) const;
  void remove_files(const std::string& name) const;
  void work(const std::stop_token& stop);
  void trim();
  std::deque<Item>::iterator first_unwritten() { return items_.end() - static_cast<ptrdiff_t>(unwritten_); }

  std::filesystem::path folder_;
  std::string extension_;
  uint64_t most_bytes_;
  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::deque<Item> items_;  // Oldest first, so the unwritten are last.
  std::set<std::string> names_;
  size_t unwritten_ = 0;
  uint64_t last_number_ = 0;
  uint64_t bytes_ = 0;
  std::map<std::string, Usage> usage_;  // By source, of those that have been written.
  std::jthread thread_;
};

}  // namespace myriad
