// Copies of a data directory's databases, taken while it is served. A backup is itself a data directory.
#pragma once

#include <chrono>
#include <filesystem>
#include <stop_token>
#include <string_view>
#include <thread>

namespace myriad {

// The chosen folder, or DIR/backups if that is empty.
std::filesystem::path backups_folder(const std::filesystem::path& data, const std::filesystem::path& chosen);
// The world's file there. Refuses if there is none.
std::filesystem::path world_file_in(const std::filesystem::path& data);

// Each database as of one moment, the world's first, so that every player in it is known to the others.
void copy_databases(const std::filesystem::path& from, const std::filesystem::path& to,
                    const std::stop_token& stop = {});
// Returns a new folder in `backups`, named by the label and the time. It appears only once it is whole and synced.
std::filesystem::path back_up(const std::filesystem::path& data, const std::filesystem::path& backups,
                              std::string_view label, const std::stop_token& stop = {});

// Backs up on a thread of its own for as long as it lasts. It removes only backups that a schedule made.
class BackupSchedule {
 public:
  BackupSchedule(const std::filesystem::path& data, const std::filesystem::path& backups,
                 std::chrono::milliseconds period, size_t kept);

 private:
  std::jthread thread_;
};

}  // namespace myriad
