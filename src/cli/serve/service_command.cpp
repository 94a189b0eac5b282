#include "cli/serve/service_command.h"

#include <fmt/core.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/acting_owner.h"
#include "base/files.h"
#include "base/refusal.h"
#include "cli/serve/serve_config.h"
#include "store/backup/backup.h"

namespace myriad::cli {
namespace {

constexpr size_t most_secret_bytes = size_t{1} << 20U;
constexpr std::array secret_files = {std::pair{&NetworkConfig::certificate, "certificate.pem"},
                                     std::pair{&NetworkConfig::key, "key.pem"},
                                     std::pair{&NetworkConfig::metrics_token_file, "metrics-token"}};

struct ServiceFlags {
  ConfigFlags config;
  std::string secrets;
};

// The folder may be a whole disk that others use too, and then it is not ours to give away.
void give_backups_to(const std::filesystem::path& model, const std::filesystem::path& backups) {
  std::error_code error;
  if (!create_directories(backups, error) && error) {
    fmt::print(stderr, "{}: cannot make the folder for backups: {}\n", backups.string(), error.message());
    return;
  }
  const auto is_ours = [](const std::filesystem::directory_entry& entry) {
    return is_backup_name(entry.path().filename().string()) || entry.path().filename() == "lost+found";
  };
  if (is_symlink(backups, error) ||
      !std::ranges::all_of(std::filesystem::directory_iterator(backups, error), is_ours)) {
    fmt::print(stderr, "{} is a link or holds more than backups, so its owner is unchanged\n", backups.string());
    return;
  }
  permissions(backups, std::filesystem::perms::owner_all, error);
  give_to_owner_of(model, backups);
}

// For good, so that no link that the service has left in its folder can lead a write anywhere else.
void become_owner_of(const std::filesystem::path& folder) {
  struct stat found = {};
  if (stat(folder.c_str(), &found) != 0 ||
      (geteuid() == 0 && (setgroups(0, nullptr) != 0 || setgid(found.st_gid) != 0 || setuid(found.st_uid) != 0))) {
    throw Refusal(fmt::format("--secrets: {}: {}", folder.string(), std::generic_category().message(errno)));
  }
}

int prepare_service(const ServiceFlags& flags) {
  const Config config = flags.config.load();
  if (!config.storage.backups.empty()) give_backups_to(flags.secrets, config.storage.backups);
  std::map<std::filesystem::path, std::string> copies;
  for (const auto& [original, name] : secret_files) {
    if (const std::string& file = config.network.*original; !file.empty())
      copies[std::filesystem::path(flags.secrets) / name] = read_file(file, most_secret_bytes);
  }
  become_owner_of(flags.secrets);
  umask(S_IRWXG | S_IRWXO);
  for (const auto& [file, text] : copies) write_file(file, text);
  return 0;
}

}  // namespace

void use_copies_in(const std::filesystem::path& secrets, NetworkConfig& network) {
  if (secrets.empty()) return;
  for (const auto& [original, name] : secret_files) {
    if (std::string& file = network.*original; !file.empty()) file = secrets / name;
  }
}

Command prepare_service_command() {
  auto flags = std::make_shared<ServiceFlags>();
  return {.name = "prepare-service",
          .help = "As root, give a service its folder for backups, and copies of its certificate and key",
          .flags = {{.name = "--config",
                     .help = "The server's configuration",
                     .value = &flags->config.file,
                     .required = true,
                     .is_path = true},
                    {.name = "--secrets",
                     .help = "A folder that the service's user owns, for the copies",
                     .value = &flags->secrets,
                     .required = true,
                     .is_path = true}},
          .run = [flags] { return prepare_service(*flags); }};
}

}  // namespace myriad::cli
