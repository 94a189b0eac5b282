#include "store/data_directory.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>

#include "store/sqlite/world_database.h"

namespace myriad {
namespace fs = std::filesystem;
namespace {

// A swap's folder says by its name how far the swap has got.
constexpr std::string_view being_prepared = "restore.part";
constexpr std::string_view moving_out = "restore.out";
constexpr std::string_view moving_in = "restore.in";

void expect_done(const std::error_code& error, const fs::path& path, std::string_view action) {
  if (error) throw Refusal(fmt::format("{}: cannot {}: {}", path.string(), action, error.message()));
}

fs::path made_private(const fs::path& folder) {
  make_private_folder(folder);
  return folder;
}

void sync_parent(const fs::path& path) { sync_folder(path.parent_path() / "."); }

std::vector<fs::path> files_ending(const fs::path& folder, std::initializer_list<std::string_view> endings) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (std::ranges::count(endings, entry.path().extension().string()) != 0) files.push_back(entry.path());
  }
  expect_done(error, folder, "read the folder");
  std::ranges::sort(files, {},
                    [](const fs::path& file) { return std::pair(file.filename() != world_file_name, file); });
  return files;
}

}  // namespace

DataDirectory::DataDirectory(const fs::path& path) : path_(path), owner_(path), lock_(made_private(path)) {
  if (!lock_.take_soon()) throw Refusal(path.string() + ": another server is using this data directory; stop it first");
  finish_swap();
}

fs::path DataDirectory::begin_swap() const {
  std::error_code error;
  fs::remove_all(path_ / being_prepared, error);
  expect_done(error, path_ / being_prepared, "remove");
  make_private_folder(path_ / being_prepared);
  return path_ / being_prepared;
}

fs::path DataDirectory::commit_swap() const {
  rename_durably(path_ / being_prepared, path_ / moving_out);
  return finish_swap();
}

fs::path DataDirectory::finish_swap() const {
  std::error_code ignored;
  if (fs::exists(path_ / moving_out, ignored)) {
    const fs::path aside = path_ / moving_out / "replaced";
    make_private_folder(aside);
    for (const fs::path& file : files_ending(path_, {".db", ".db-wal", ".db-shm", ".db-journal"})) {
      rename_durably(file, aside / file.filename());
    }
    rename_durably(path_ / moving_out, path_ / moving_in);
  }
  if (!fs::exists(path_ / moving_in, ignored)) return {};
  for (const fs::path& file : databases_in(path_ / moving_in)) rename_durably(file, path_ / file.filename());
  fs::path replaced = dated_name(path_, "replaced");
  if (fs::exists(path_ / moving_in / "replaced", ignored)) rename_durably(path_ / moving_in / "replaced", replaced);
  fs::remove_all(path_ / moving_in, ignored);
  return replaced;
}

std::vector<fs::path> databases_in(const fs::path& folder) { return files_ending(folder, {".db"}); }

void make_private_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) {
    fs::permissions(folder, fs::perms::owner_all, error);
    sync_parent(folder / ".." / ".");
    return;
  }
  expect_done(error, folder, "make the folder");
}

void sync_folder(const fs::path& path) {
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Some file systems cannot sync a folder, and have no need to.
  if (folder < 0) return;
  (void)fsync(folder);
  close(folder);
}

void rename_durably(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  expect_done(error, from, "move to " + to.string());
  sync_parent(to);
  sync_parent(from);
}

fs::path dated_name(const fs::path& folder, std::string_view prefix) {
  const std::string name = fmt::format("{}-{:%Y%m%d-%H%M%S}", prefix, fmt::gmtime(std::time(nullptr)));
  fs::path path = folder / name;
  std::error_code ignored;
  for (int count = 2; fs::exists(path, ignored); ++count) path = folder / fmt::format("{}-{:03}", name, count);
  return path;
}

}  // namespace myriad
