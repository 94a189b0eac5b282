#include "store/builds.h"

#include <link.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "base/files.h"
#include "myriad/fixed/hash.h"
#include "store/sqlite/world_database.h"

namespace myriad {
namespace {

constexpr int32_t builds_application_id = 0x4d794264;  // "MyBd"

constexpr const char* builds_tables = R"(
  CREATE TABLE files(stamp INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE builds(rules INTEGER NOT NULL, part INTEGER NOT NULL, place INTEGER NOT NULL, file INTEGER NOT NULL,
                      PRIMARY KEY(rules, part, place));
)";

constexpr std::array parts_of_the_c_library = {"ld-linux", "libc.so",       "libm.so",      "libdl.so",
                                               "librt.so", "libpthread.so", "libresolv.so", "libnss_"};

// It changes with the file, and spares each start the reading of every library.
uint64_t stamp_of_file(const std::filesystem::path& file) {
  struct stat found = {};
  if (stat(file.c_str(), &found) != 0)
    throw Refusal(fmt::format("{}: cannot read: {}", file.string(), std::generic_category().message(errno)));
  return hash_of(found.st_ino, found.st_size, found.st_mtim.tv_sec, found.st_mtim.tv_nsec, found.st_ctim.tv_sec,
                 found.st_ctim.tv_nsec);
}

bool only_root_can_write(const std::filesystem::path& path) {
  struct stat found = {};
  return stat(path.c_str(), &found) == 0 && found.st_uid == 0 && (found.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace

std::vector<std::filesystem::path> files_of_this_program() {
  // Not by its name, which a new build may have taken.
  std::vector<std::filesystem::path> files = {"/proc/self/exe"};
  const auto add = [](dl_phdr_info* loaded, size_t /*size*/, void* found) {
    const std::filesystem::path path = loaded->dlpi_name;
    const auto is_named = [&](const char* start) { return path.filename().string().starts_with(start); };
    if (path.has_parent_path() && std::ranges::none_of(parts_of_the_c_library, is_named))
      static_cast<std::vector<std::filesystem::path>*>(found)->push_back(path);
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

Builds::Builds(const std::filesystem::path& data, Database::Mode mode) : database_(data / builds_file_name, mode) {
  has_tables_ = database_.format(builds_application_id, builds_format_version, "a store of builds") != 0;
  if (mode == Database::Mode::read) return;
  if (!has_tables_) database_.execute("PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL");
  database_.use_write_ahead_log();
  if (has_tables_) return;
  Transaction transaction(database_);
  database_.execute(builds_tables);
  database_.set_format(builds_application_id, builds_format_version);
  transaction.commit();
  has_tables_ = true;
}

bool Builds::are_kept_in(const std::filesystem::path& data) {
  std::error_code ignored;
  return exists(data / builds_file_name, ignored);
}

void Builds::keep(uint64_t rules, Part part, std::span<const std::filesystem::path> files) {
  std::vector<uint64_t> stamps(files.size());
  std::ranges::transform(files, stamps.begin(), stamp_of_file);
  const auto number = static_cast<int>(part);
  std::vector<uint64_t> kept;
  Statement row = database_.query("SELECT file FROM builds WHERE rules = ? AND part = ? ORDER BY place", rules, number);
  while (row.next()) kept.push_back(static_cast<uint64_t>(row.integer(0)));
  if (kept == stamps) return;

  Transaction transaction(database_);
  database_.run("DELETE FROM builds WHERE rules = ? AND part = ?", rules, number);
  for (size_t place = 0; place < files.size(); ++place) {
    database_.run("INSERT INTO builds VALUES(?, ?, ?, ?)", rules, number, place, stamps[place]);
    if (database_.integer("SELECT count(*) FROM files WHERE stamp = ?", stamps[place]) != 0) continue;
    database_.run("INSERT INTO files VALUES(?, ?)", stamps[place],
                  as_blob(WorldDatabase::pack(read_file(files[place], most_build_file_bytes))));
  }
  drop_unused_files();
  transaction.commit();
}

void Builds::adopt(Builds& other) {
  const std::set<uint64_t> own = rules();
  Transaction transaction(database_);
  for (const uint64_t hash : other.rules()) {
    if (own.contains(hash)) continue;
    Statement row = other.database_.query(
        "SELECT part, place, file, bytes FROM builds JOIN files ON stamp = file WHERE rules = ?", hash);
    while (row.next()) {
      database_.run("INSERT INTO builds VALUES(?, ?, ?, ?)", hash, row.integer(0), row.integer(1), row.integer(2));
      database_.run("INSERT OR IGNORE INTO files VALUES(?, ?)", row.integer(2), row.blob(3));
    }
  }
  transaction.commit();
}

void Builds::keep_only(const std::set<uint64_t>& needed) {
  Transaction transaction(database_);
  for (const uint64_t hash : rules()) {
    if (!needed.contains(hash)) database_.run("DELETE FROM builds WHERE rules = ?", hash);
  }
  drop_unused_files();
  transaction.commit();
}

void Builds::drop_unused_files() { database_.run("DELETE FROM files WHERE stamp NOT IN (SELECT file FROM builds)"); }

void Builds::check() {
  if (!has_tables_) return;
  for (Statement row = database_.query("SELECT bytes FROM files"); row.next();) {
    if (!WorldDatabase::unpack(row.text(0))) throw Refusal(database_.file().string() + ": a kept build is damaged");
  }
}

std::set<uint64_t> Builds::rules() {
  std::set<uint64_t> all;
  if (!has_tables_) return all;
  Statement row = database_.query("SELECT DISTINCT rules FROM builds");
  while (row.next()) all.insert(static_cast<uint64_t>(row.integer(0)));
  return all;
}

std::vector<std::string> Builds::files_of(uint64_t rules, Part part) {
  std::vector<std::string> files;
  if (!has_tables_) return files;
  Statement row = database_.query(
      "SELECT (SELECT bytes FROM files WHERE stamp = file) FROM builds WHERE rules = ? AND part = ? ORDER BY place",
      rules, static_cast<int>(part));
  while (row.next()) {
    std::optional<std::string> bytes = WorldDatabase::unpack(row.text(0));
    if (!bytes)
      throw Refusal(fmt::format("{}: the build of rules {:016x} is damaged", database_.file().string(), rules));
    files.push_back(std::move(*bytes));
  }
  return files;
}

std::optional<Executable> Builds::program(uint64_t rules) {
  std::vector<std::string> files = files_of(rules, Part::program);
  if (files.empty()) return std::nullopt;
  const std::filesystem::path& file = database_.file();
  return Executable{std::move(files.front()),
                    {std::move_iterator(files.begin() + 1), std::move_iterator(files.end())},
                    only_root_can_write(file) && only_root_can_write(file.parent_path() / ".")};
}

std::optional<std::string> Builds::client(uint64_t rules) {
  std::vector<std::string> files = files_of(rules, Part::client);
  return files.empty() ? std::nullopt : std::optional(std::move(files.front()));
}

Refusal with_advice_on_builds(const Refusal& fault) {
  return Refusal(fmt::format("{}. {} holds no part of the world, so it may be removed while the server is stopped",
                             fault.what(), builds_file_name));
}

void carry_builds_over(const std::filesystem::path& data, const std::filesystem::path& restored) {
  if (!Builds::are_kept_in(data)) return;
  try {
    Builds present(data, Database::Mode::read);
    Builds(restored, Database::Mode::create).adopt(present);
  } catch (const Refusal& damage) {
    spdlog::warn("{}; replays from after the backup may show only their keyframes", damage.what());
  }
}

}  // namespace myriad
