// A disk in memory, which SQLite uses for as long as this lasts. Writes are safe only once synced, and any operation
// can be made to fail. It serves one connection to a file at a time.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace myriad {

class FaultyDisk {
  struct File;

 public:
  using Image = std::map<std::string, File>;
  enum class Unsynced : uint8_t { lost, kept, mixed };

  FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  // Opens, reads, writes, truncations, syncs and deletions so far.
  uint64_t operations() const { return operations_; }
  // Operations with these numbers fail. A write that fails stores half of its bytes.
  void fail(uint64_t first, uint64_t count = UINT64_MAX / 2) {
    first_failure_ = first;
    failures_ = count;
  }
  // Call with no file open. Under `mixed`, each unsynced write is kept, lost or torn, as the seed decides.
  void cut_power(Unsynced unsynced, uint64_t seed);
  // Every file with its unsynced writes, so that one moment can end in several ways.
  Image image() const;
  void go_back_to(const Image& image);

  bool full = false;
  bool ignores_syncs = false;

 private:
  struct Change {
    size_t offset = 0;
    std::optional<std::string> bytes;  // Without any, a truncation.
    void apply_to(std::string& contents) const;
  };
  struct File {
    std::string synced;
    std::string current;
    std::vector<Change> unsynced;
  };
  struct Handle;

  bool next_fails() {
    const uint64_t number = operations_++;
    return number >= first_failure_ && number - first_failure_ < failures_;
  }

  sqlite3_vfs vfs_;
  sqlite3_vfs* real_;
  std::map<std::string, std::shared_ptr<File>> files_;
  uint64_t operations_ = 0;
  uint64_t first_failure_ = 0;
  uint64_t failures_ = 0;
};

}  // namespace myriad
