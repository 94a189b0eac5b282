#include "cluster/role.h"

#include <fmt/core.h>

#include "base/refusal.h"
#include "base/text.h"
#include "protocol/session/messages.h"

namespace myriad::cluster {

void Gauges::set(const std::string& name, double value) {
  const std::scoped_lock lock(mutex_);
  values_[name] = value;
}

void Gauges::add(const std::string& name, double amount) {
  const std::scoped_lock lock(mutex_);
  values_[name] += amount;
}

void Gauges::add(const Traffic& traffic) {
  const auto count = [this](const std::string& name, uint64_t amount) {
    add(name + "_total", static_cast<double>(amount));
  };
  count("border_bytes", traffic.border_bytes);
  count("traveller_bytes", traffic.crossing_bytes);
  count("letter_bytes", traffic.far_message_bytes);
  count("loan_bytes", traffic.loan_bytes);
  count("handover_bytes", traffic.handover_bytes);
  count("feed_bytes", traffic.feed_bytes);
  count("crossings", traffic.crossings);
  count("regions_moved", traffic.regions_moved);
}

void Gauges::count_regions(const Simulation& world) {
  constexpr Tick ticks_between_counts = 16;
  if (world.tick() % ticks_between_counts == 0) set("regions", static_cast<double>(world.regions().all().size()));
}

double Gauges::value_of(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = values_.find(name);
  return found == values_.end() ? 0 : found->second;
}

std::string Gauges::text() const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  for (const auto& [name, value] : values_) {
    text += fmt::format("# TYPE myriad_cluster_{0} {1}\nmyriad_cluster_{0} {2}\n", name,
                        name.ends_with("_total") ? "counter" : "gauge", value);
  }
  return text;
}

Hello hello_from(const RoleContext& context, bool is_worker) {
  Hello hello = {.is_worker = is_worker};
  for (const Game* game : context.games) hello.rules.push_back(protocol::rules_hash(*game));
  return hello;
}

const Game& game_of(const Heartbeat& heartbeat, std::span<const Game* const> games) {
  const auto found = std::ranges::find(games, heartbeat.game, &Game::name);
  if (found == games.end())
    throw Refusal(
        fmt::format("the cluster runs the game {}, which this program does not have", excerpt(heartbeat.game)));
  if (const uint64_t rules = protocol::rules_hash(**found); rules != heartbeat.rules) {
    throw Refusal(
        fmt::format("the cluster runs {} under rules {:016x}, and this build's are {:016x}; run the coordinator's "
                    "build, or upgrade every role at one checkpoint",
                    heartbeat.game, heartbeat.rules, rules));
  }
  return **found;
}

}  // namespace myriad::cluster
