#include "store/builds.h"

#include "base/files.h"
#include "store/backup/backup.h"
#include "store/backup/restore.h"
#include "store/kept_world.h"

namespace myriad {
namespace {

class KeptBuilds : public KeptWorld {
 protected:
  KeptBuilds() { make_private_folder(data); }

  std::filesystem::path file_of(const std::string& text) {
    if (!exists(folder / text)) write_file(folder / text, text);
    return folder / text;
  }
  void keep(uint64_t rules, const std::string& program) {
    Builds(data, Database::Mode::create)
        .keep(rules, Builds::Part::program, std::array{file_of(program), file_of("lib")});
  }
  std::string program_of(uint64_t rules) {
    return Builds(data, Database::Mode::read).program(rules).value_or(Executable()).program;
  }
  int64_t files_kept() { return Database(data / builds_file_name).integer("SELECT count(*) FROM files"); }
};

TEST_F(KeptBuilds, AFileIsKeptOnceAndOnlyWhileABuildHasIt) {
  keep(1, "first");
  keep(2, "second");
  EXPECT_EQ(files_kept(), 3);
  keep(2, "second, linked again");
  EXPECT_EQ(program_of(2), "second, linked again");
  EXPECT_EQ(files_kept(), 3);
  Builds(data, Database::Mode::create).keep_only({1});
  EXPECT_EQ(files_kept(), 2);
  EXPECT_EQ(program_of(2), "");
  EXPECT_EQ(Builds(data, Database::Mode::read).program(1)->libraries, std::vector<std::string>{"lib"});
}

TEST_F(KeptBuilds, ARestoreKeepsTheBuildsOfLaterReplays) {
  open();
  store.reset();
  keep(1, "first");
  const std::filesystem::path backup = back_up(data, folder / "backups", "manual");
  keep(2, "second");
  Builds(data, Database::Mode::create).keep_only({2});
  restore(data, backup, std::nullopt, courier_games);
  EXPECT_EQ(program_of(1), "first");
  EXPECT_EQ(program_of(2), "second");
}

TEST_F(KeptBuilds, OneThatIsDamagedOrDoesNotRunLosesNothing) {
  static Game patched = couriers::game();
  patched.source_hash = 99;
  open();
  play_to(3);
  keep(static_cast<uint64_t>(ask("SELECT rules FROM checkpoints")), "not a program");
  EXPECT_SAYS(refusal_from([&] { open(patched); }), "Exec format error");
  Database(data / builds_file_name).execute("UPDATE files SET bytes = substr(bytes, 2)");
  EXPECT_SAYS(refusal_from([&] { open(patched); }), "is damaged");
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(3));
}

}  // namespace
}  // namespace myriad
