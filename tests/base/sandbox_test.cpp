#include "base/sandbox.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/files.h"
#include "base/temporary_folder.h"

namespace myriad {
namespace {

std::string in_sandboxed_shell(const std::string& script, std::string_view input = "") {
  try {
    return run_sandboxed({read_file("/bin/bash", 1U << 24U)}, {"bash", "-c", script}, input);
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

TEST(Sandbox, AProgramTurnsItsInputIntoItsOutput) {
  EXPECT_EQ(in_sandboxed_shell("read -r word; echo \"$word $word\"", "again\n"), "again again\n");
}

TEST(Sandbox, AFailureComesWithWhatTheProgramSaid) {
  EXPECT_NE(in_sandboxed_shell("no_such_command").find("no_such_command: "), std::string::npos);
  EXPECT_THROW(run_sandboxed({"not a program"}, {"text"}, ""), Refusal);
}

TEST(Sandbox, AProgramIsNotRootAndWritesNoFile) {
  const TemporaryFolder folder;
  permissions(folder.path(), std::filesystem::perms::all);
  const std::string said = in_sandboxed_shell("echo text >" + (folder.path() / "made").string());
  EXPECT_NE(said.find("not implemented"), std::string::npos) << said;
  EXPECT_TRUE(is_empty(folder.path()));
  const std::string user = geteuid() == 0 ? "65534" : std::to_string(geteuid());
  EXPECT_EQ(in_sandboxed_shell("echo $UID"), user + "\n");
}

}  // namespace
}  // namespace myriad
