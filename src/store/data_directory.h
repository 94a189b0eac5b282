// A data directory that this process alone may change, and the swap of its databases for restored ones.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/acting_owner.h"
#include "base/file_lock.h"

namespace myriad {

class DataDirectory {
 public:
  // Makes it if need be, and finishes a swap that was interrupted. Refuses one that another process holds.
  explicit DataDirectory(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  // An empty folder in which to prepare databases.
  std::filesystem::path begin_swap() const;
  // Puts those in place of all that are here, which go to the folder that it returns. A crash cannot mix the two.
  std::filesystem::path commit_swap() const;

 private:
  std::filesystem::path finish_swap() const;

  std::filesystem::path path_;
  ActingOwner owner_;
  FileLock lock_;
};

// These throw a Refusal that names the path.

// Files named *.db, the world's first.
std::vector<std::filesystem::path> databases_in(const std::filesystem::path& folder);
// With its parents. A new one is for its owner's eyes only.
void make_private_folder(const std::filesystem::path& folder);
void sync_folder(const std::filesystem::path& path);
void rename_durably(const std::filesystem::path& from, const std::filesystem::path& to);
// A name in the folder that is not taken, such as "manual-20310214-093000", by the time in UTC.
std::filesystem::path dated_name(const std::filesystem::path& folder, std::string_view prefix);

}  // namespace myriad
