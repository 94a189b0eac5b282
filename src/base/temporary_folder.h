// A folder for its owner's eyes only, which goes when this does.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/refusal.h"

namespace myriad {

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code failure;
    std::string name = std::filesystem::temp_directory_path(failure) / "myriad-XXXXXX";
    if (failure || mkdtemp(name.data()) == nullptr)
      throw Refusal("cannot make a temporary folder; set TMPDIR to one that can be written to");
    path_ = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace myriad
