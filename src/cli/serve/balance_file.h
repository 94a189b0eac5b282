// The file that `serve --balance` names. A start or a SIGHUP loads it only if it has been edited since it was last
// loaded, so that neither a restart nor a new certificate undoes what `admin balance` set.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "store/journal/journal.h"

namespace myriad {
class Server;
class World;
}  // namespace myriad

namespace myriad::cli {

class BalanceFile {
 public:
  // Either path may be empty. `world_file` remembers what was loaded. Throws a Refusal if the file is bad.
  BalanceFile(std::string file, const World& world, std::filesystem::path world_file);

  // Call between the server's turns.
  void tend(Server& server, const Journal& journal, bool asked_to_reload);

 private:
  void load(Server& server);
  void remember() const;

  std::string file_;
  const World& world_;
  std::filesystem::path world_file_;
  std::string loaded_digest_;
  bool due_ = false;
  std::optional<Tick> unrecorded_;  // The tick of a load, until that is durable.
};

}  // namespace myriad::cli
