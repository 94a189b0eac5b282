#include "cli/serve/backup_schedule.h"

#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <fstream>

#include "base/logging.h"
#include "base/process.h"
#include "base/text.h"
#include "store/backup/backup.h"
#include "store/backup/backup_rotation.h"

namespace myriad::cli {
namespace {

constexpr std::chrono::seconds wait_for_first = std::chrono::minutes(1);
constexpr std::chrono::seconds wait_after_failure = std::chrono::minutes(10);
constexpr int backup_niceness = 10;

}  // namespace

std::vector<Flag> ScheduleFlags::declare() {
  return {{.name = "--backups",
           .help = "The folder for backups; DATA/backups by default",
           .value = &backups,
           .is_path = true},
          {.name = "--backup-minutes",
           .help = "Minutes between backups; 60 by default, and 0 for none",
           .value = &backup_minutes,
           .most = StorageConfig::most_minutes},
          {.name = "--backups-kept",
           .help = "How many of the latest to keep, besides daily and weekly ones; 6 by default",
           .value = &backups_kept,
           .least = 1,
           .most = StorageConfig::most_backups}};
}

StorageConfig ScheduleFlags::over(StorageConfig config) const {
  if (!backups.empty()) config.backups = backups;
  config.backup_minutes = static_cast<uint32_t>(backup_minutes.value_or(config.backup_minutes));
  config.backups_kept = static_cast<uint32_t>(backups_kept.value_or(config.backups_kept));
  return config;
}

BackupSchedule::BackupSchedule(const StorageConfig& storage, std::vector<std::string> nats_flags)
    : folder_(backups_folder(storage.data, storage.backups)), command_(std::move(nats_flags)) {
  if (storage.data.empty() || storage.backup_minutes == 0) return;
  // By this name it is the running build, even once an upgrade has replaced the file.
  command_.insert(command_.begin(), {"/proc/self/exe", "backup", "--rotate", "--data=" + storage.data,
                                     "--to=" + folder_.string(), fmt::format("--keep-latest={}", storage.backups_kept),
                                     fmt::format("--keep-daily={}", storage.daily_backups_kept),
                                     fmt::format("--keep-weekly={}", storage.weekly_backups_kept)});
  thread_ = std::jthread([this, period = std::chrono::minutes(storage.backup_minutes)](const std::stop_token& stop) {
    run(stop, period);
  });
}

void BackupSchedule::run(const std::stop_token& stop, std::chrono::seconds period) {
  setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), backup_niceness);  // Its children inherit that.
  // The wait goes on across restarts, or a server that is restarted often would never be backed up.
  std::chrono::seconds wait = wait_for_first;
  try {
    if (const auto age = age_of_last_backup(folder_); age && age->count() >= 0) {
      last_at_ = std::chrono::steady_clock::now() - *age;
      wait = period - *age;
    }
  } catch (const std::exception& failure) {
    log_event(LogLevel::error, "cannot read the backups", {{"cause", failure.what()}});
  }
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  while (!alarm.wait_for(lock, stop, std::min(wait, period), [&] { return stop.stop_requested(); }))
    wait = back_up_once(stop) ? period : wait_after_failure;
}

bool BackupSchedule::back_up_once(const std::stop_token& stop) try {
  const auto start = std::chrono::steady_clock::now();
  Process child(command_, Process::Capture::output_and_errors, Process::Group::own);
  std::ofstream(fmt::format("/proc/{}/oom_score_adj", child.id())) << 1000;  // If memory runs out, it goes first.
  const std::string printed = [&] {
    const std::stop_callback abandon(stop, [&] { child.signal(SIGTERM); });
    return child.read_all();
  }();
  if (const int code = child.wait(); code != 0)
    throw Refusal(printed.empty() ? fmt::format("it ended with code {}", code) : std::string(trimmed(printed)));
  last_at_ = start;
  spdlog::info("backed up to {}", scheduled_backups(folder_).at(0).string());
  return true;
} catch (const std::exception& failure) {
  ++failures_;
  if (!stop.stop_requested()) log_event(LogLevel::error, "the scheduled backup failed", {{"cause", failure.what()}});
  return false;
}

std::string BackupSchedule::metrics() const {
  if (!thread_.joinable()) return "";
  const auto age = std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - last_at_.load());
  return fmt::format(
      "# HELP myriad_backup_age_seconds Since the last scheduled backup that passed its check\n"
      "# TYPE myriad_backup_age_seconds gauge\nmyriad_backup_age_seconds {}\n"
      "# HELP myriad_backups_failed_total Scheduled backups that could not be made, or failed their check\n"
      "# TYPE myriad_backups_failed_total counter\nmyriad_backups_failed_total {}\n",
      age.count(), failures_.load());
}

}  // namespace myriad::cli
