// Backups of a running server, on a schedule. Another process makes and checks each, so that neither its memory nor a
// crash in its check is the server's.
#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cli/command.h"
#include "server/config.h"

namespace myriad::cli {

struct ScheduleFlags {
  std::string backups;
  std::optional<int64_t> backup_minutes;
  std::optional<int64_t> backups_kept;

  std::vector<Flag> declare();
  // Flags win over the file.
  StorageConfig over(StorageConfig config) const;
};

class BackupSchedule {
 public:
  // Without a data folder or a period, it does nothing.
  explicit BackupSchedule(const StorageConfig& storage, std::vector<std::string> nats_flags = {});

  // Abandons a backup that is under way.
  void stop() { thread_.request_stop(); }
  // In Prometheus's text format. Any thread may ask.
  std::string metrics() const;

 private:
  void run(const std::stop_token& stop, std::chrono::seconds period);
  bool back_up_once(const std::stop_token& stop);

  std::filesystem::path folder_;
  std::vector<std::string> command_;
  std::atomic<std::chrono::steady_clock::time_point> last_at_ = std::chrono::steady_clock::now();
  std::atomic<uint64_t> failures_ = 0;
  std::jthread thread_;
};

}  // namespace myriad::cli
