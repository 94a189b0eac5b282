// A nats-server of one's own, on loopback, which only those who can read its token may use.
#pragma once

#include <filesystem>
#include <optional>

#include "base/process.h"
#include "base/temporary_folder.h"
#include "cluster/transport/nats_link.h"
#include "store/data_directory.h"

namespace myriad::cluster {

class LocalNats {
 public:
  // Keeps its streams in this folder, which it locks; with none, only while it lasts, and unsynced.
  // Throws a Refusal.
  explicit LocalNats(const std::filesystem::path& store = {});

  NatsOptions options() const;
  // For a role's command line.
  std::vector<std::string> flags() const;
  Process& process() { return *process_; }
  // On the same port.
  void restart();

 private:
  bool is_kept_;
  TemporaryFolder folder_;
  std::filesystem::path store_;
  DataDirectory lock_;
  std::string token_;
  std::string port_ = "-1";
  std::unique_ptr<Process> process_;
};

// The NATS that keeps its streams in this folder: that of the cluster which runs there, or else one that lasts as long
// as this does. Throws a Refusal.
class NatsOfFolder {
 public:
  explicit NatsOfFolder(const std::filesystem::path& store);
  NatsOfFolder(const NatsOfFolder&) = delete;
  NatsOfFolder& operator=(const NatsOfFolder&) = delete;
  ~NatsOfFolder();

  const NatsOptions& options() const { return options_; }

 private:
  std::optional<LocalNats> own_;
  NatsOptions options_;
};

}  // namespace myriad::cluster
