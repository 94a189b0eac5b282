#include "store/backup.h"

#include <spdlog/spdlog.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>

#include "store/archive.h"
#include "store/data_directory.h"

namespace myriad {
namespace fs = std::filesystem;
namespace {

constexpr int pages_copied_at_once = 1024;
constexpr std::string_view scheduled_label = "scheduled";

void copy_database(const fs::path& from, const fs::path& to, const std::stop_token& stop) {
  Database source(from, Database::Mode::read);
  // Without a read held open, each of the server's commits would start the copy over.
  const Transaction moment(source, Transaction::Mode::read);
  source.integer("SELECT count(*) FROM sqlite_schema");
  Database copy(to);
  // While it is still empty: only its owner may read a file of password hashes.
  std::error_code ignored;
  fs::permissions(to, fs::status(from, ignored).permissions() | fs::perms::owner_write, ignored);
  sqlite3_backup* backup = sqlite3_backup_init(copy.handle(), "main", source.handle(), "main");
  int result = backup == nullptr ? sqlite3_errcode(copy.handle()) : SQLITE_OK;
  while (result == SQLITE_OK && !stop.stop_requested()) result = sqlite3_backup_step(backup, pages_copied_at_once);
  sqlite3_backup_finish(backup);
  if (result != SQLITE_DONE) {
    throw Refusal(fmt::format("cannot copy {} to {}: {}", from.string(), to.string(),
                              result == SQLITE_OK ? "the server is stopping" : sqlite3_errstr(result)));
  }
  // One file, which can be read without writing beside it.
  copy.execute("SELECT count(*) FROM sqlite_schema; PRAGMA journal_mode = DELETE");
}

// Oldest first.
std::vector<fs::path> folders_starting(const fs::path& backups, const std::string& prefix) {
  std::vector<fs::path> found;
  std::error_code none_yet;
  for (const fs::directory_entry& entry : fs::directory_iterator(backups, none_yet)) {
    if (entry.path().filename().string().starts_with(prefix)) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

void run_schedule(const std::stop_token& stop, const fs::path& data, const fs::path& backups,
                  std::chrono::milliseconds period, size_t kept) {
  const std::string prefix = fmt::format("{}-", scheduled_label);
  std::error_code ignored;
  for (const fs::path& draft : folders_starting(backups, "." + prefix)) fs::remove_all(draft, ignored);
  // The wait goes on across restarts, or a server that is restarted often would never be backed up.
  std::vector<fs::path> made = folders_starting(backups, prefix);
  const auto age = std::chrono::duration_cast<std::chrono::milliseconds>(
      fs::file_time_type::clock::now() - fs::last_write_time(made.empty() ? data : made.back(), ignored));
  std::mutex mutex;
  std::unique_lock lock(mutex);
  for (auto wait = std::clamp(period - age, {}, period);; wait = period) {
    std::condition_variable_any().wait_for(lock, stop, wait, [] { return false; });
    if (stop.stop_requested()) return;
    try {
      spdlog::info("backed up to {}", back_up(data, backups, scheduled_label, stop).string());
      made = folders_starting(backups, prefix);
      for (size_t i = 0; i + kept < made.size(); ++i) fs::remove_all(made[i], ignored);
    } catch (const std::exception& failure) {
      spdlog::error("the scheduled backup failed: {}", failure.what());
    }
  }
}

}  // namespace

fs::path backups_folder(const fs::path& data, const fs::path& chosen) {
  return chosen.empty() ? data / "backups" : chosen;
}

fs::path world_file_in(const fs::path& data) {
  std::error_code error;
  if (fs::exists(data / world_file_name, error)) return data / world_file_name;
  throw Refusal(fmt::format("{}: {}; expected a data directory or a backup", data.string(),
                            error ? error.message() : fmt::format("there is no {} here", world_file_name)));
}

void copy_databases(const fs::path& from, const fs::path& to, const std::stop_token& stop) {
  for (const fs::path& file : databases_in(from)) copy_database(file, to / file.filename(), stop);
}

fs::path back_up(const fs::path& data, const fs::path& backups, std::string_view label, const std::stop_token& stop) {
  world_file_in(data);
  make_private_folder(backups);
  const fs::path draft = dated_name(backups, fmt::format(".{}-{}", label, getpid()));
  make_private_folder(draft);
  try {
    copy_databases(data, draft, stop);
    fs::path backup = dated_name(backups, label);
    rename_durably(draft, backup);
    return backup;
  } catch (const Refusal&) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    throw;
  }
}

BackupSchedule::BackupSchedule(const fs::path& data, const fs::path& backups, std::chrono::milliseconds period,
                               size_t kept)
    : thread_(run_schedule, data, backups, period, kept) {}

}  // namespace myriad
