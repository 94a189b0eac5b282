// An exclusive lock on a file or a folder, which ends with this object or with the process.
#pragma once

#include <filesystem>
#include <string_view>

namespace myriad {

// Each function throws a Refusal that names the path.
class FileLock {
 public:
  // Makes a file if nothing is there. The lock is not yet taken.
  explicit FileLock(std::filesystem::path path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False if another holds it.
  bool take();
  // Waits half a second, since a process that was killed a moment ago may still be letting go.
  bool take_soon();
  // In place, because a new file would not be the locked one.
  void rewrite(std::string_view bytes);

 private:
  [[noreturn]] void refuse(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace myriad
