#include "cluster/worker/gateway_feed.h"

#include "sim/partition/border_copy.h"
#include "sim/query/region_lookup.h"

namespace myriad::cluster {
namespace {

// On each tick, for the services of players who are not the gateway's.
constexpr size_t spare_service_bits = size_t{8} * 8 * 1024;

std::vector<Player> served_by(const Roster& roster) {
  std::vector<Player> all = roster.players;
  all.insert(all.end(), roster.scripted.begin(), roster.scripted.end());
  all.insert(all.end(), roster.watched_players.begin(), roster.watched_players.end());
  return all;
}

}  // namespace

void GatewayFeed::note_step(const Simulation& world, const Roster& roster) {
  WorldPartWriter out(world.game(), world.tick());
  for (const BorderCrossing& crossing : world.produced().crossings) {
    if (coverage.covers(crossing.home(world.game()))) out.add_crossing(crossing);
  }
  out.end();
  for (const Notice& notice : world.produced().notices) {
    if (std::ranges::binary_search(roster.players, notice.player)) out.add_notice(notice);
  }
  out.end();
  update_.step = out.bits.take();
}

void GatewayFeed::note_every_service(const Simulation& world) {
  for (const auto& entry : world.globals().services) {
    if (!world.game().is_shared(entry.first)) stale_services_.insert(entry.first);
  }
}

CoverageChange GatewayFeed::update_coverage(const Simulation& world, const Roster& roster, bool from_nothing) {
  const Survey survey(world);
  for (const Id id : roster.watched_entities) {
    if (const RegionState* home = home_of(survey, id)) tracker.keep_region(world, home->key);
  }
  for (const RegionKey& key : roster.watched_regions) {
    if (region_at(survey, key) != nullptr) tracker.keep_region(world, key);
  }
  return tracker.update_coverage(world, served_by(roster), from_nothing);
}

void GatewayFeed::note_state(const Simulation& world, const Roster& roster, std::span<const RegionState* const> changed,
                             bool layout_changed) {
  const Coverage::Shift shift = coverage.take_shift(world);
  WorldPartWriter out(world.game(), world.tick());
  for (const RegionState* region : shift.gained) {
    if (region->owned) out.add_region(*region);
  }
  out.end();

  const auto covers = [&](const RegionKey& key) { return coverage.covers(key); };
  const auto show = [&](const RegionState* region, BorderUpdate update) {
    if (region->owned && !covers(region->key)) write_border_copy(out, world.game(), *region, covers, update);
  };
  std::vector<const RegionState*> checkable;
  for (const RegionState* region : changed) {
    if (covers(region->key)) checkable.push_back(region);
    show(region, layout_changed ? BorderUpdate::always : BorderUpdate::if_changed);
  }
  for (const RegionState* region : layout_changed ? std::span<const RegionState* const>() : shift.beside_or_lost)
    show(region, BorderUpdate::always);
  out.end();

  add_services(out, world, roster);
  update_.state = out.bits.take();
  if (checkable.empty()) return;
  const RegionState& checked = *checkable[scramble(world.tick()) % checkable.size()];
  update_.check = {checked.key, checked.hash(world.game(), Sight::everything)};
}

void GatewayFeed::add_services(WorldPartWriter& out, const Simulation& world, const Roster& roster) {
  const auto& services = world.globals().services;
  const auto add = [&](std::set<Id>::iterator stale) {
    if (const auto found = services.find(*stale); found != services.end()) out.add_service(*stale, found->second.get());
    return stale_services_.erase(stale);
  };
  std::vector<Player> urgent = served_by(roster);
  urgent.push_back(0);
  for (const Player player : urgent) {
    auto stale = stale_services_.lower_bound(service_id(0, player));
    while (stale != stale_services_.end() && player_of(*stale) == player) stale = add(stale);
  }
  const size_t limit = out.bits.size_bits() + spare_service_bits;
  for (auto stale = stale_services_.upper_bound(last_spare_service_);
       !stale_services_.empty() && out.bits.size_bits() < limit;) {
    if (stale == stale_services_.end()) stale = stale_services_.begin();
    last_spare_service_ = *stale;
    stale = add(stale);
  }
  out.end();
}

}  // namespace myriad::cluster
