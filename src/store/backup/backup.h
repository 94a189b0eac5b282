// Copies of a data directory's databases, taken while it is served. A backup is itself a data directory.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace myriad {

// Each function throws a Refusal that names the path.

// The chosen folder, or DIR/backups if that is empty.
std::filesystem::path backups_folder(const std::filesystem::path& data, const std::filesystem::path& chosen);
// The world's file there. Refuses if there is none.
std::filesystem::path world_file_in(const std::filesystem::path& data);
// Refuses a folder with neither a world nor accounts. A server of matches has only the latter.
void expect_data_in(const std::filesystem::path& data);

// As of one moment.
void copy_database(const std::filesystem::path& from, const std::filesystem::path& to);
// The world's first, so that every player in it is known to the others.
void copy_databases(const std::filesystem::path& from, const std::filesystem::path& to);
// Only those that `to` lacks.
void copy_missing_databases(const std::filesystem::path& from, const std::filesystem::path& to);

// Returns a new folder in `backups`, named by the label and the time, which appears only once `fill` has returned and
// it is synced. First it clears away what killed backups left there.
std::filesystem::path make_backup(const std::filesystem::path& backups, std::string_view label,
                                  const std::function<void(const std::filesystem::path& empty_folder)>& fill);
// One of a data directory, which belongs to that directory's owner.
std::filesystem::path back_up(const std::filesystem::path& data, const std::filesystem::path& backups,
                              std::string_view label);
// No part of it is ever left under its name.
void remove_backup(const std::filesystem::path& backup);
// Whether a name is one that `make_backup` gives, to a backup or to its draft.
bool is_backup_name(std::string_view name);

}  // namespace myriad
