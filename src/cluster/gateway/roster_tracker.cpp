#include "cluster/gateway/roster_tracker.h"

#include "myriad/ai.h"
#include "sim/game/scripted_players.h"
#include "sim/storage/sort_unique.h"

namespace myriad::cluster {
namespace {

// The gateway steps all the regions of each.
constexpr size_t most_scripts_per_gateway = 64;
// Longer than the monitor takes to ask again.
constexpr Tick seconds_watched = 3;

template <class Item>
std::vector<Item> watched_since(std::map<Item, Tick>& watched, Tick since) {
  std::erase_if(watched, [since](const auto& entry) { return entry.second < since; });
  std::vector<Item> items;
  items.reserve(watched.size());
  for (const auto& entry : watched) items.push_back(entry.first);
  return items;
}

}  // namespace

void RosterTracker::apply(const TickPlan& plan) {
  presence_.update(plan);
  players_elsewhere_.reset();
}

std::optional<Roster> RosterTracker::next_roster(const Simulation& world, std::vector<Player> connected,
                                                 bool has_helpers) {
  tick_ = world.tick();
  const Tick since = tick_ - std::min(tick_, seconds_watched * static_cast<Tick>(world.game().ticks_per_second));
  Roster roster = {.players = std::move(connected),
                   .scripted = has_helpers ? scripts_to_run(world) : std::vector<Player>(),
                   .has_helpers = has_helpers,
                   .watched_players = watched_since(watched_players_, since),
                   .watched_entities = watched_since(watched_entities_, since),
                   .watched_regions = watched_since(watched_regions_, since)};
  if (roster == sent_) return std::nullopt;
  return sent_ = std::move(roster);
}

// Rendezvous hashing among the gateways that have helpers.
std::vector<Player> RosterTracker::scripts_to_run(const Simulation& world) const {
  const Survey survey(world);
  std::vector<Player> players;
  for (const Player player : computer_players(survey)) {
    const auto weight = [player](Member gateway) { return hash_of(player, gateway); };
    const bool goes_elsewhere = std::ranges::any_of(presence_.gateways(), [&](const auto& entry) {
      return entry.second.has_helpers && weight(entry.first) > weight(self_);
    });
    if (!goes_elsewhere && players.size() < most_scripts_per_gateway && world.game().jobs->covers(survey, player))
      players.push_back(player);
  }
  return players;
}

bool RosterTracker::watch(Player player) {
  watched_players_[player] = tick_;
  return is_granted(&Roster::watched_players, player);
}

bool RosterTracker::watch(Id entity) {
  watched_entities_[entity] = tick_;
  return is_granted(&Roster::watched_entities, entity);
}

bool RosterTracker::watch(const RegionKey& region) {
  watched_regions_[region] = tick_;
  return is_granted(&Roster::watched_regions, region);
}

bool RosterTracker::runs_script_of(Player player) const {
  return is_granted(&Roster::scripted, player) && !presence_.is_connected(player);
}

size_t RosterTracker::players_elsewhere_at_most() const {
  size_t count = 0;
  for (const auto& [gateway, roster] : presence_.gateways()) count += gateway != self_ ? roster.players.size() : 0;
  return count;
}

const std::vector<Player>& RosterTracker::players_elsewhere() const {
  if (players_elsewhere_) return *players_elsewhere_;
  std::vector<Player>& players = players_elsewhere_.emplace();
  for (const auto& [gateway, roster] : presence_.gateways()) {
    if (gateway != self_) players.insert(players.end(), roster.players.begin(), roster.players.end());
  }
  sort_unique(players);
  return players;
}

}  // namespace myriad::cluster
