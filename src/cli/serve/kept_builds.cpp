#include "cli/serve/kept_builds.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>

#include "protocol/lobby/recording.h"
#include "protocol/session/messages.h"
#include "store/builds.h"
#include "store/sqlite/world_database.h"

namespace myriad::cli {
namespace {

std::set<uint64_t> rules_in_use(const std::filesystem::path& data) {
  std::set<uint64_t> used;
  std::error_code absent;
  if (exists(data / world_file_name, absent)) {
    for (const ManifestRow& checkpoint : WorldDatabase(data / world_file_name, Database::Mode::read).manifests())
      used.insert(checkpoint.rules);
  }
  for (const char* shelf : {"replays", "desyncs"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(data / shelf, absent)) {
      if (!file.is_regular_file(absent)) continue;
      std::string start(protocol::most_recording_header_bytes, '\0');
      std::ifstream(file.path(), std::ios::binary).read(start.data(), std::ssize(start));
      if (const auto header = protocol::read_recording_header(start)) used.insert(header->rules);
    }
  }
  return used;
}

// Any thread may fetch. Those who fetch the same one at once share its bytes.
class KeptClients {
 public:
  KeptClients(std::filesystem::path data, const std::set<uint64_t>& all) : data_(std::move(data)) {
    for (const uint64_t rules : all) clients_[protocol::hash_digits(rules) + ".wasm"].rules = rules;
  }

  std::shared_ptr<const std::string> fetch(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto found = clients_.find(name);
    if (found == clients_.end()) return nullptr;
    std::shared_ptr<const std::string> bytes = found->second.lent.lock();
    if (!bytes) {
      std::optional<std::string> kept = Builds(data_, Database::Mode::read).client(found->second.rules);
      if (!kept) return nullptr;
      found->second.lent = bytes = std::make_shared<const std::string>(std::move(*kept));
    }
    return latest_ = bytes;
  }

 private:
  struct Module {
    uint64_t rules = 0;
    std::weak_ptr<const std::string> lent;
  };

  std::filesystem::path data_;
  std::mutex mutex_;
  std::map<std::string, Module> clients_;
  std::shared_ptr<const std::string> latest_;  // So that asking again costs nothing.
};

}  // namespace

void keep_this_build(const std::filesystem::path& data, const Game& game, net::WebServerOptions& web) try {
  if (data.empty()) return;
  const uint64_t rules = protocol::rules_hash(game);
  Builds builds(data, Database::Mode::create);
  builds.keep(rules, Builds::Part::program, files_of_this_program());
  const std::array client = {std::filesystem::path(web.page_directory) / "myriad-client.wasm"};
  if (std::error_code absent; is_regular_file(client[0], absent)) builds.keep(rules, Builds::Part::client, client);
  if (builds.rules().size() > 1) {
    std::set<uint64_t> needed = rules_in_use(data);
    needed.insert(rules);
    builds.keep_only(needed);
  }
  web.downloads["/rules/"] = [clients = std::make_shared<KeptClients>(data, builds.rules())](const std::string& name) {
    return clients->fetch(name);
  };
} catch (const Refusal& fault) {
  throw with_advice_on_builds(fault);
}

}  // namespace myriad::cli
