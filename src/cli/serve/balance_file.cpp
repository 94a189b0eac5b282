#include "cli/serve/balance_file.h"

#include <spdlog/spdlog.h>

#include "base/files.h"
#include "base/toml_file.h"
#include "server/admin/balance.h"
#include "server/server.h"
#include "store/world_database.h"

namespace myriad::cli {
namespace {

constexpr const char* digest_key = "loaded balance";

// Of its values, so that comments and line endings do not count.
std::string digest_of(const Game& game, const std::string& text, const std::string& file) {
  return fmt::format("{:016x}", parse_rule_file(*game.balance, text, file).hash());
}

}  // namespace

BalanceFile::BalanceFile(std::string file, const World& world, std::filesystem::path world_file)
    : file_(std::move(file)), world_(world), world_file_(std::move(world_file)) {
  if (file_.empty() || world.game().rebalance == nullptr) return;
  const std::string text = read_file(file_, most_rule_file_bytes);
  const std::string digest = digest_of(world.game(), text, file_);
  loaded_digest_ = world_file_.empty() ? digest : WorldDatabase(world_file_, Database::Mode::read).origin()[digest_key];
  if (loaded_digest_ == digest) return;
  due_ = settings_under_balance(world, text, file_).hash() != world.charter().settings.hash();
  if (due_) return;
  loaded_digest_ = digest;
  remember();
}

void BalanceFile::tend(Server& server, const Journal& journal, bool asked_to_reload) {
  try {
    if (std::exchange(due_, false) || asked_to_reload) load(server);
  } catch (const Refusal& refusal) {
    spdlog::error("the balance is unchanged: {}", refusal.what());
  }
  if (!unrecorded_ || journal.durable_through() < *unrecorded_) return;
  try {
    remember();
  } catch (const Refusal& refusal) {
    spdlog::error("the next start will load {} again: {}", file_, refusal.what());
  }
  unrecorded_.reset();
}

void BalanceFile::load(Server& server) {
  if (file_.empty()) return;
  const std::string text = read_file(file_, most_rule_file_bytes);
  const std::string digest = digest_of(world_.game(), text, file_);
  if (digest == loaded_digest_) {
    spdlog::info("{} has not been edited, so the balance is unchanged", file_);
    return;
  }
  const Tick tick = server.submit({{{.body = settings_under_balance(world_, text, file_)}, {}}});
  loaded_digest_ = digest;
  if (!world_file_.empty()) unrecorded_ = tick;
  spdlog::info("the balance in {} takes effect on tick {}", file_, tick);
  server.gateway().registry().audit("the server loaded the balance in " + file_);
}

void BalanceFile::remember() const {
  WorldDatabase archive(world_file_, Database::Mode::write);
  std::map<std::string, std::string> origin = archive.origin();
  origin[digest_key] = loaded_digest_;
  archive.put_origin(origin);
}

}  // namespace myriad::cli
