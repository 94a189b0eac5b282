// Serves the files inside one directory, and nothing outside it or hidden.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "net/http/http.h"

namespace myriad::net {

class StaticFiles {
 public:
  static constexpr size_t most_file_bytes = size_t{64} * 1024 * 1024;

  explicit StaticFiles(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // Throws a Refusal if the file is there but cannot be read.
  Response answer(const Request& request);

 private:
  std::shared_ptr<const std::string> contents(const std::filesystem::path& file, const std::string& tag);

  std::filesystem::path directory_;
  std::map<std::string, std::weak_ptr<const std::string>> being_sent_;
};

}  // namespace myriad::net
