#include "store/backup/backup_rotation.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "store/backup/backup.h"
#include "store/data_directory.h"

namespace myriad {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view scheduled_label = "scheduled";
constexpr std::string_view serial_file_name = "serial";

std::vector<fs::path> backups_labelled(const fs::path& backups, std::string_view label) {
  std::vector<fs::path> found;
  std::error_code none_yet;
  for (const fs::directory_entry& entry : fs::directory_iterator(backups, none_yet)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(fmt::format("{}-", label)) && is_backup_name(name)) found.push_back(entry.path());
  }
  return found;
}

// Zero for one that has no number, which makes it older than all that have.
uint64_t serial_of(const fs::path& backup) {
  if (std::error_code ignored; !exists(backup / serial_file_name, ignored)) return 0;
  return number_in<uint64_t>(read_file(backup / serial_file_name, 64)).value_or(0);
}

std::chrono::sys_days day_of(const fs::path& backup) {
  const std::string name = backup.filename().string();
  const unsigned date = number_in<unsigned>(name.substr(scheduled_label.size() + 1, 8)).value_or(0);
  return std::chrono::year(static_cast<int>(date / 10'000)) / std::chrono::month(date / 100 % 100) /
         std::chrono::day(date % 100);
}

void prune(const fs::path& backups, const Retention& kept) {
  std::set<std::chrono::sys_days> days;
  std::set<std::chrono::sys_days> mondays;
  size_t newer = 0;
  for (const fs::path& backup : scheduled_backups(backups)) {
    const std::chrono::sys_days day = day_of(backup);
    const std::chrono::sys_days monday = day - (std::chrono::weekday(day) - std::chrono::Monday);
    const bool latest = newer++ < kept.latest;
    const bool daily = days.size() < kept.daily && days.insert(day).second;
    const bool weekly = mondays.size() < kept.weekly && mondays.insert(monday).second;
    if (!latest && !daily && !weekly) remove_backup(backup);
  }
}

}  // namespace

std::vector<fs::path> scheduled_backups(const fs::path& backups) {
  std::set<std::pair<uint64_t, fs::path>, std::greater<>> numbered;
  for (const fs::path& backup : backups_labelled(backups, scheduled_label)) numbered.emplace(serial_of(backup), backup);
  std::vector<fs::path> ordered;
  ordered.reserve(numbered.size());
  for (const auto& [serial, backup] : numbered) ordered.push_back(backup);
  return ordered;
}

std::optional<std::chrono::seconds> age_of_last_backup(const fs::path& backups) {
  const std::vector<fs::path> made = scheduled_backups(backups);
  if (made.empty()) return std::nullopt;
  std::error_code gone;
  const fs::file_time_type written = last_write_time(made.front(), gone);
  if (gone) return std::nullopt;
  return std::chrono::duration_cast<std::chrono::seconds>(fs::file_time_type::clock::now() - written);
}

fs::path rotate_in(const fs::path& unchecked, const Retention& kept, const std::function<void()>& check) {
  const fs::path backups = unchecked.parent_path();
  // One is worth keeping, since the fault may be the check's. More would fill the disk.
  for (const fs::path& earlier : backups_labelled(backups, unchecked_label)) {
    if (earlier != unchecked) remove_backup(earlier);
  }
  check();
  const std::vector<fs::path> made = scheduled_backups(backups);
  write_file(unchecked / serial_file_name, std::to_string(made.empty() ? 1 : serial_of(made.front()) + 1));
  fs::path backup = dated_name(backups, scheduled_label);
  sync_folder(unchecked);
  rename_durably(unchecked, backup);
  prune(backups, kept);
  return backup;
}

}  // namespace myriad
