#include "cli/serve/balance_file.h"

#include <spdlog/spdlog.h>

#include "base/files.h"
#include "base/refusal.h"
#include "base/toml_file.h"
#include "server/admin/balance.h"
#include "server/server.h"

namespace myriad::cli {
namespace {

// Of its values, so that comments and line endings do not count.
std::string digest_of(const Game& game, const std::string& text, const std::string& file) {
  return fmt::format("{:016x}", parse_rule_file(*game.balance, text, file).hash());
}

}  // namespace

void BalanceFile::attach(const Simulation& world) {
  // An input that was submitted to the last server may never have reached the journal.
  if (std::exchange(submitted_, std::nullopt)) due_ = true;
  if (std::exchange(is_attached_, true) || file_.empty() || world.game().rebalance == nullptr) return;
  const std::string text = read_file(file_, most_rule_file_bytes);
  const std::string digest = digest_of(world.game(), text, file_);
  if (digest == loaded_digest()) return;
  due_ = settings_under_balance(world, text, file_).hash() != world.charter().settings.hash();
  if (!due_) remember(digest);
}

void BalanceFile::tend(Server& server, bool asked_to_reload) {
  try {
    if (std::exchange(due_, false) || asked_to_reload) load(server);
  } catch (const Refusal& refusal) {
    spdlog::error("the balance is unchanged: {}", refusal.what());
  }
  if (!submitted_ || server.gateway().world().tick() < submitted_->tick) return;
  try {
    remember(submitted_->digest);
  } catch (const Refusal& refusal) {
    spdlog::error("the next start will load {} again: {}", file_, refusal.what());
  }
  submitted_.reset();
}

void BalanceFile::load(Server& server) {
  if (file_.empty()) return;
  const Simulation& world = server.gateway().world();
  const std::string text = read_file(file_, most_rule_file_bytes);
  const std::string digest = digest_of(world.game(), text, file_);
  if (digest == loaded_digest()) {
    spdlog::info("{} has not been edited, so the balance is unchanged", file_);
    return;
  }
  const Tick tick = server.submit({{{.body = settings_under_balance(world, text, file_)}, {}}});
  submitted_ = {tick, digest};
  spdlog::info("the balance in {} takes effect on tick {}", file_, tick);
  server.gateway().registry().audit("the server loaded the balance in " + file_);
}

std::string BalanceFile::loaded_digest() const {
  if (submitted_) return submitted_->digest;
  return unstored_digest_ || !store_.read ? unstored_digest_.value_or("") : store_.read();
}

void BalanceFile::remember(const std::string& digest) {
  unstored_digest_ = digest;
  if (!store_.write) return;
  store_.write(digest);
  unstored_digest_.reset();
}

}  // namespace myriad::cli
