#include "server/admin/balance.h"

#include <fmt/core.h>

#include "base/refusal.h"
#include "base/toml_file.h"
#include "schema/inspect.h"
#include "sim/save/settings_check.h"

namespace myriad {

Value settings_under_balance(const Simulation& world, std::string file_bytes, const std::string& file_name) {
  const Game& game = world.game();
  if (game.rebalance == nullptr) throw Refusal(fmt::format("{} cannot change its balance while running", game.name));
  const Value balance = parse_rule_file(*game.balance, std::move(file_bytes), file_name, game.check_balance);
  const Result<Value> settings = game.rebalance(world.charter().settings, balance);
  if (!settings) throw Refusal(file_name + ": " + settings.error());
  // The journal would hold the nearest values that fit, and so replay to another world.
  if (const auto fault = first_fault(settings->type(), settings->data())) throw Refusal(file_name + ": " + *fault);
  if (const auto error = validate_settings(Survey(world), *settings)) throw Refusal(file_name + ": " + error->message);
  return *settings;
}

}  // namespace myriad
