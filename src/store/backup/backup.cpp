#include "store/backup/backup.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/acting_owner.h"
#include "base/files.h"
#include "store/accounts/account_file.h"
#include "store/data_directory.h"
#include "store/sqlite/world_database.h"

namespace myriad {
namespace fs = std::filesystem;
namespace {

// A draft holds the lock of whoever is writing it, and the backup to be.
constexpr std::string_view lock_name = "lock";
constexpr std::string_view contents_name = "backup";

fs::path draft_name(const fs::path& backups, std::string_view label) {
  return dated_name(backups, fmt::format(".{}-{}", label, getpid()));
}

// A draft's writer takes its lock before putting anything else there.
bool is_abandoned(const fs::path& draft) {
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(draft, gone)) {
    if (entry.path().filename() != lock_name)
      return !exists(draft / lock_name, gone) || FileLock(draft / lock_name).take();
  }
  return false;
}

void clear_abandoned_drafts(const fs::path& backups) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(backups, ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') && is_backup_name(name) && is_abandoned(entry)) fs::remove_all(entry, ignored);
  }
}

}  // namespace

void copy_database(const fs::path& from, const fs::path& to) {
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
  if (result == SQLITE_OK) result = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (result != SQLITE_DONE)
    throw Refusal(fmt::format("cannot copy {} to {}: {}", from.string(), to.string(), sqlite3_errstr(result)));
  // One file, which can be read without writing beside it.
  copy.execute("SELECT count(*) FROM sqlite_schema; PRAGMA journal_mode = DELETE");
}

fs::path backups_folder(const fs::path& data, const fs::path& chosen) {
  return chosen.empty() ? data / "backups" : chosen;
}

fs::path world_file_in(const fs::path& data) {
  std::error_code error;
  if (fs::exists(data / world_file_name, error)) return data / world_file_name;
  throw Refusal(fmt::format("{}: {}; expected a data directory or a backup", data.string(),
                            error ? error.message() : fmt::format("there is no {} here", world_file_name)));
}

void expect_data_in(const fs::path& data) {
  if (std::error_code ignored; !fs::exists(data / accounts_file_name, ignored)) world_file_in(data);
}

void copy_databases(const fs::path& from, const fs::path& to) {
  for (const fs::path& file : databases_in(from)) copy_database(file, to / file.filename());
}

void copy_missing_databases(const fs::path& from, const fs::path& to) {
  for (const fs::path& file : databases_in(from)) {
    if (!is_there(to / file.filename())) copy_database(file, to / file.filename());
  }
}

fs::path make_backup(const fs::path& backups, std::string_view label,
                     const std::function<void(const fs::path& empty_folder)>& fill) {
  make_private_folder(backups);
  clear_abandoned_drafts(backups);
  const fs::path draft = draft_name(backups, label);
  make_private_folder(draft);
  std::error_code ignored;
  const std::shared_ptr<void> tidy_up(nullptr, [&](void*) { fs::remove_all(draft, ignored); });
  FileLock lock(draft / lock_name);
  lock.take();
  make_private_folder(draft / contents_name);
  fill(draft / contents_name);
  fs::path backup = dated_name(backups, label);
  rename_durably(draft / contents_name, backup);
  return backup;
}

fs::path back_up(const fs::path& data, const fs::path& backups, std::string_view label) {
  expect_data_in(data);
  const ActingOwner owner(data);
  return make_backup(backups, label, [&](const fs::path& folder) { copy_databases(data, folder); });
}

void remove_backup(const fs::path& backup) {
  const fs::path draft = draft_name(backup.parent_path(), "removed");
  rename_durably(backup, draft);
  std::error_code left_for_the_next_backup;
  fs::remove_all(draft, left_for_the_next_backup);
}

bool is_backup_name(std::string_view name) {
  return fnmatch("?(.)+([a-z])?(-+([0-9]))-[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]-+([0-9])?(-+([0-9]))",
                 std::string(name).c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace myriad
