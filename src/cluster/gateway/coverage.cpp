#include "cluster/gateway/coverage.h"

#include <set>
#include <utility>

#include "replication/map/interest/interest.h"
#include "sim/query/region_lookup.h"
#include "sim/space/sight.h"

namespace myriad::cluster {
namespace {

constexpr int space_zone_shift = 4;
static_assert(farthest_sight + camera_leash <= int64_t{1} << (space_cell_shift + space_zone_shift));
constexpr Tick linger_seconds = 7;

RegionKey zone_of(const Game& game, const RegionKey& key) {
  if (!game.is_in_space(key)) return key;
  return {.z = key.z >> space_zone_shift, .y = key.y >> space_zone_shift, .x = key.x >> space_zone_shift};
}

template <class Visit>
void each_around(const Game& game, const RegionKey& key, Visit visit) {
  if (key.is_hold()) return visit(key);
  for (size_t side = 0; side < game.sides_of(key); ++side) visit(key.beside(side));
}

}  // namespace

bool Coverage::covers(const RegionKey& key) const { return !counts_.empty() && counts_.contains(zone_of(*game_, key)); }

void Coverage::clear() {
  for (const auto& entry : std::exchange(counts_, {})) was_covered_.emplace(entry.first, true);
}

void Coverage::count(const RegionKey& zone, int32_t change) {
  each_around(*game_, zone, [&](const RegionKey& seen) {
    int32_t& count = counts_[seen];
    was_covered_.emplace(seen, count != 0);
    count += change;
    if (count == 0) counts_.erase(seen);
  });
}

void Coverage::apply(const CoverageChange& change) {
  for (const RegionKey& zone : change.entered) count(zone, 1);
  for (const RegionKey& zone : change.left) count(zone, -1);
}

Coverage::Shift Coverage::take_shift(const Simulation& world) {
  std::map<RegionKey, bool> flipped = std::exchange(was_covered_, {});
  std::erase_if(flipped, [&](const auto& entry) { return entry.second == counts_.contains(entry.first); });
  std::set<RegionKey> near;
  for (const auto& entry : flipped) each_around(*game_, entry.first, [&](const RegionKey& zone) { near.insert(zone); });

  Shift shift;
  const auto consider = [&](const RegionState* region) {
    if (region == nullptr) return;
    const RegionKey zone = zone_of(*game_, region->key);
    if (!near.contains(zone)) return;
    if (!counts_.contains(zone)) {
      shift.beside_or_lost.push_back(region);
    } else if (flipped.contains(zone)) {
      shift.gained.push_back(region);
    }
  };
  if (game_->space && !near.empty()) {
    for (const RegionState* region : world.regions().all()) consider(region);
  } else {
    for (const RegionKey& key : near) consider(world.regions().find(key));
  }
  return shift;
}

void CoverageTracker::keep(const RegionKey& zone, Tick now) {
  if (last_held_.insert_or_assign(zone, now).second) entered_.push_back(zone);
}

void CoverageTracker::keep_region(const Simulation& world, const RegionKey& key) {
  keep(zone_of(world.game(), key), world.tick());
}

std::vector<RegionKey> CoverageTracker::zones() const {
  std::vector<RegionKey> all;
  all.reserve(last_held_.size());
  for (const auto& entry : last_held_) all.push_back(entry.first);
  return all;
}

CoverageChange CoverageTracker::update_coverage(const Simulation& world, std::span<const Player> players,
                                                bool from_nothing) {
  const Game& game = world.game();
  const Tick now = world.tick();
  const Survey survey(world);
  for (const Player player : players) {
    for (const Player member : survey.sharing_sight_with(player)) {
      for (const RegionState* region : world.regions().held_by(member)) keep_region(world, region->key);
    }
  }
  // What is in a bag in a player's pack is nobody's, and the player is shown it all the same.
  for (const RegionKey& zone : zones()) {
    const RegionState* hold = zone.is_hold() ? region_at(survey, zone) : nullptr;
    if (hold == nullptr) continue;
    Survey::each_in(*hold, [&](Found found) {
      if (survey.stowage(found).room != 0) keep(hold_of(found.head->id), now);
    });
  }

  CoverageChange change = {.entered = std::exchange(entered_, {})};
  const Tick linger = std::max(linger_seconds * static_cast<Tick>(game.ticks_per_second),
                               Interest::ticks_kept + 4 * Interest::ticks_between_updates);
  std::erase_if(last_held_, [&](const auto& entry) {
    if (entry.second + linger < now) change.left.push_back(entry.first);
    return entry.second + linger < now;
  });
  return from_nothing ? CoverageChange{.entered = zones()} : change;
}

}  // namespace myriad::cluster
