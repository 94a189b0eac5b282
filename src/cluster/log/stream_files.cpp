#include "cluster/log/stream_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/refusal.h"

namespace myriad::cluster {
namespace fs = std::filesystem;
namespace {

constexpr size_t most_settings_bytes = size_t{1} << 20U;

Refusal sync_failure(const fs::path& path, int cause) {
  return Refusal(fmt::format("{}: cannot sync: {}", path.string(), std::generic_category().message(cause)));
}

// Gives the reason if it cannot be opened, and otherwise zero.
int sync_path(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int cause = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  // Some file systems cannot sync a folder, and have no need to.
  if (cause != 0 && cause != EINVAL) throw sync_failure(path, cause);
  return 0;
}

// There is a folder for each of NATS's accounts.
fs::path folder_of(const fs::path& store, const std::string& stream, const std::string& created) {
  std::error_code error;
  for (const fs::directory_entry& account : fs::directory_iterator(store / "jetstream", error)) {
    const fs::path folder = account.path() / "streams" / stream;
    if (!exists(folder / "meta.inf", error)) continue;
    const auto settings = nlohmann::json::parse(read_file(folder / "meta.inf", most_settings_bytes), nullptr, false);
    if (settings.is_object() && settings.value("Created", "") == created) return canonical(folder);
  }
  throw Refusal(fmt::format("--nats-store {}: {}; give the store_dir of the nats-server that --nats names",
                            store.string(), error ? error.message() : "its stream " + stream + " is not there"));
}

}  // namespace

StreamFiles::StreamFiles(const fs::path& store, const std::string& stream, const std::string& created)
    : folder_(folder_of(store, stream, created)) {
  for (const char* name : {"meta.inf", "meta.sum", "msgs"}) {
    if (const int cause = sync_path(folder_ / name)) throw sync_failure(folder_ / name, cause);
  }
  // Any of them may be new, but not one that this user cannot even read.
  for (fs::path folder = folder_; sync_path(folder) == 0 && folder.has_relative_path();) folder = folder.parent_path();
}

bool StreamFiles::sync_through(LogPosition position) {
  if (position <= synced_through_) return true;
  // Listed first: a block that has a successor by now is complete.
  std::vector<std::pair<uint64_t, fs::path>> blocks;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_ / "msgs", error)) {
    if (!file.path().native().ends_with(".blk")) continue;
    const uint64_t number = std::strtoull(file.path().filename().c_str(), nullptr, 10);
    if (number >= last_block_) blocks.emplace_back(number, file.path());
  }
  if (error == std::errc::too_many_files_open) return false;
  if (error || blocks.empty()) throw sync_failure(folder_ / "msgs", error ? error.value() : ENOENT);
  std::ranges::sort(blocks);
  for (const auto& [number, file] : blocks) {
    // One that has gone held only what was dropped.
    if (const int cause = sync_path(file); cause == EMFILE || cause == ENFILE) {
      return false;
    } else if (cause != 0 && cause != ENOENT) {
      throw sync_failure(file, cause);
    }
  }
  if (blocks.back().first != last_block_ && sync_path(folder_ / "msgs") != 0) return false;
  last_block_ = blocks.back().first;
  synced_through_ = position;
  return true;
}

}  // namespace myriad::cluster
