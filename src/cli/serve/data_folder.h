// Where a server keeps its world: in the folder that it is given, in one of its own choosing, or nowhere.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/file_lock.h"
#include "cli/world_flags.h"
#include "server/config.h"

namespace myriad::cli {

struct DataFlags {
  std::string data;
  bool ephemeral = false;

  std::vector<Flag> declare();
};

// For a command that works on a server's folder: the one given, or else the one that `serve` uses when given no flags.
// Throws a Refusal if that is not there.
std::string given_or_default_folder(const std::string& given, const Games& games);

class DataFolder {
 public:
  // Each `purpose`, such as "cluster", has default folders of its own. No other server is given the same default
  // folder while this object lasts. Throws a Refusal.
  DataFolder(const DataFlags& flags, const Config& config, const WorldFlags& world, const Games& games,
             std::string_view purpose);

  // Empty if nothing is kept.
  const std::filesystem::path& path() const { return path_; }

 private:
  void claim_one_like(const std::filesystem::path& first, uint16_t port);

  std::filesystem::path path_;
  std::optional<FileLock> claim_;
};

}  // namespace myriad::cli
