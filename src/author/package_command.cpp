#include <fmt/core.h>

#include "author/commands.h"
#include "author/project.h"
#include "base/process.h"
#include "base/refusal.h"
#include "cli/world_flags.h"
#include "import/map_copy.h"
#include "store/sqlite/world_database.h"

namespace myriad::author {
namespace {

// The build's, or else the one that `dev` made its world on.
std::filesystem::path map_of(const Project& project) {
  const std::filesystem::path link = cli::own_map_link(project.build_folder(), project.name());
  if (is_symlink(link)) return read_symlink(link);
  const std::filesystem::path world = project.root() / dev_data_folder / world_file_name;
  return exists(world) ? WorldDatabase(world, Database::Mode::read).origin()["--map"] : "";
}

void add_map(const Project& project, const std::filesystem::path& bundle) {
  const std::filesystem::path map = map_of(project);
  if (map.empty()) {
    fmt::print("The game names no MAP in its CMakeLists.txt, so it will be served on generated land.\n");
    return;
  }
  const std::filesystem::path link = cli::own_map_link(bundle, project.name());
  const std::filesystem::path copy = copy_map(map, link.string() + ".files");
  create_symlink(copy.lexically_relative(link.parent_path()), link);
  fmt::print("It will be served on {}.\n", map.string());
}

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
  if (!complaint) {
    add_map(project, stage / name);
    complaint = complaint_of(
        {"tar", "-czf", stage / "archive", "--owner=0", "--group=0", "--mode=a+rX,go-w", "-C", stage, name});
  }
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
