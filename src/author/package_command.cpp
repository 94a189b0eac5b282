#include <fmt/core.h>

#include "author/commands.h"
#include "author/project.h"
#include "import/process.h"
#include "import/refusal.h"

namespace myriad::author {
namespace {

int run_package() {
  Project project;
  project.build();
  const std::string& name = project.name();
  // Made afresh, so that nothing of an earlier bundle is shipped.
  const std::filesystem::path stage = project.build_folder() / "package";
  const std::filesystem::path archive = std::filesystem::path("dist") / (name + ".tar.gz");
  remove_all(stage);
  create_directories(archive.parent_path());
  auto complaint = complaint_of(
      {"cmake", "--install", project.build_folder(), "--component", "bundle", "--strip", "--prefix", stage / name});
  if (!complaint)
    complaint = complaint_of(
        {"tar", "-czf", stage / "archive", "--owner=0", "--group=0", "--mode=a+rX,go-w", "-C", stage, name});
  if (complaint) throw Refusal("packaging failed:\n" + *complaint);
  copy_file(stage / "archive", archive, std::filesystem::copy_options::overwrite_existing);
  fmt::print(
      "Wrote {0}. On the server:\n\n  sudo tar -xzf {1}.tar.gz -C /opt\n"
      "  sudo cp -n /opt/{1}/server.example.toml /opt/{1}/server.toml\n"
      "  sudo systemctl enable --now /opt/{1}/{1}.service\n",
      archive.string(), name);
  return 0;
}

}  // namespace

cli::Command package_command() {
  return {.name = "package",
          .help = "Bundle the game in this folder, with a systemd unit, to run where there is no compiler",
          .run = refusing_file_errors(run_package)};
}

}  // namespace myriad::author
