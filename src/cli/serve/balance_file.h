// The file that `--balance` names. A start or a SIGHUP loads it only if it has been edited since it was last
// loaded, so that neither a restart nor a new certificate undoes what `admin balance` set.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/simulation.h"

namespace myriad {
class Server;
}  // namespace myriad

namespace myriad::cli {

class BalanceFile {
 public:
  // Keeps the digest of the last file loaded with the world. Both may throw a Refusal, and are empty if nothing is
  // kept.
  struct DigestStore {
    std::function<std::string()> read;
    std::function<void(const std::string&)> write;
  };

  // The path may be empty.
  BalanceFile(std::string file, DigestStore store) : file_(std::move(file)), store_(std::move(store)) {}

  // Call with the world of each new server: a gateway has one for each epoch. Throws a Refusal if the file is bad.
  void attach(const Simulation& world);
  // Call between the server's turns.
  void tend(Server& server, bool asked_to_reload);

 private:
  struct Submitted {
    Tick tick = 0;
    std::string digest;
  };

  void load(Server& server);
  std::string loaded_digest() const;
  void remember(const std::string& digest);

  std::string file_;
  DigestStore store_;
  std::optional<std::string> unstored_digest_;  // The last one loaded, if the store does not have it.
  bool is_attached_ = false;
  bool due_ = false;
  std::optional<Submitted> submitted_;  // Until its tick has run, and so is durable.
};

}  // namespace myriad::cli
