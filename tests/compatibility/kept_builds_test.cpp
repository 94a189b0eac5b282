// A kept build cannot be changed, so every later release must find it, and ask it in the words that it knows.
#include <gtest/gtest.h>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "cluster/fake_site.h"
#include "cluster/log/kept_build.h"
#include "store/builds.h"
#include "store/journal/foreign_journal.h"

namespace myriad::testing {
namespace {

constexpr uint64_t kept_rules = 0xfedc'ba98'7654'3210;

std::filesystem::path kept_sample(const std::string& name) {
  return MYRIAD_SOURCE_DIR "/tests/compatibility/samples/" + name;
}

std::array<std::filesystem::path, 2> small_build_in(const std::filesystem::path& folder) {
  write_file(folder / "program", "a program");
  write_file(folder / "library", "a library");
  return {folder / "program", folder / "library"};
}

std::string request_for_the_couriers() {
  const TemporaryFolder folder;
  copy_file(std::filesystem::path(MYRIAD_SOURCE_DIR "/tests/store/couriers-1.db"), folder.path() / world_file_name);
  WorldDatabase database(folder.path() / world_file_name, Database::Mode::read);
  return ForeignJournal::in(database, database.manifests().front(), database.last_journaled()).request().write();
}

TEST(KeptSamples, DISABLED_WriteTheMissingSamples) {
  const TemporaryFolder folder;
  const auto files = small_build_in(folder.path());
  {
    Builds builds(folder.path(), Database::Mode::create);
    builds.keep(kept_rules, Builds::Part::program, files);
    builds.keep(kept_rules, Builds::Part::client, std::span(files).last(1));
  }
  Database(folder.path() / builds_file_name).execute("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM");
  const auto keep = [](const std::string& name, const std::string& bytes) {
    if (!exists(kept_sample(name))) write_file(kept_sample(name), bytes);
  };
  keep("builds-" + std::to_string(builds_format_version) + ".db",
       read_file(folder.path() / builds_file_name, 1U << 20U));
  keep("couriers-" + std::to_string(helper_format_version) + ".request", request_for_the_couriers());
  cluster::FakeLogs logs;
  cluster::DurableLog durable_log(logs, [] {});
  cluster::keep_build(durable_log, kept_rules, cluster::PackedBuild::of(files), [] {});
  keep("cluster-" + std::to_string(builds_format_version) + ".build", durable_log.last("builds").bytes);
}

TEST(KeptSamples, BuildsOfFormatOneAreFound) {
  const TemporaryFolder folder;
  copy_file(kept_sample("builds-1.db"), folder.path() / builds_file_name);
  Builds builds(folder.path(), Database::Mode::read);
  EXPECT_EQ(builds.program(kept_rules).value_or(Executable()).program, "a program");
  EXPECT_EQ(builds.client(kept_rules), "a library");
}

TEST(KeptSamples, AClustersBuildOfFormatOneIsFound) {
  const TemporaryFolder folder;
  cluster::FakeLogs logs;
  cluster::DurableLog durable_log(logs, [] {});
  for (const std::string& file : cluster::PackedBuild::of(small_build_in(folder.path())).files)
    durable_log.append("build-pieces", file);
  durable_log.append("builds", read_file(kept_sample("cluster-1.build"), 1U << 20U));
  const auto build = cluster::read_build(durable_log, kept_rules, [] {});
  ASSERT_TRUE(build);
  EXPECT_EQ(build->unpack().libraries, std::vector<std::string>{"a library"});
}

TEST(KeptSamples, AKeptBuildIsStillAskedInFormatOne) {
  EXPECT_TRUE(request_for_the_couriers() == read_file(kept_sample("couriers-1.request"), 1U << 20U));
}

}  // namespace
}  // namespace myriad::testing
