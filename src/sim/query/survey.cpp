#include "sim/query/region_lookup.h"

#include <map>

#include "sim/query/remote_source.h"
#include "sim/space/sight.h"

namespace myriad {
namespace {

bool is_among(std::span<const Player> party, Player player) { return std::ranges::find(party, player) != party.end(); }

uint64_t hash_far_message(const FarMessage& far_message) {
  uint64_t hash = hash_of(far_message.sender, far_message.due, far_message.at.x, far_message.at.y, far_message.owner,
                          far_message.body.hash());
  for (const Id to : far_message.to) hash = hash_step(hash, raw(to));
  return scramble(hash);
}

uint64_t hash_services(const Simulation& part, bool shared) {
  const Game& game = part.game();
  uint64_t sum = 0;
  for (const auto& [id, state] : part.globals().services) {
    if (game.is_shared(id) == shared) sum += hash_of(id, hash_value(*game.services[service_of(id)].type, state.get()));
  }
  return sum;
}

uint64_t hash_chunk(ChunkKey key, const Chunk& chunk) {
  uint64_t hash = hash_of(key.x, key.y);
  for (const Tile tile : chunk.tiles) hash = hash_step(hash, tile.bits);
  for (const uint32_t row : chunk.built) hash = hash_step(hash, row);
  return scramble(hash);
}

}  // namespace

const RegionState* Survey::region(const RegionKey& key) const {
  if (remote_ != nullptr) remote_->need_region(key);
  for (const Simulation* part : parts_) {
    if (const RegionState* found = part->regions().find(key); found != nullptr && found->owned) return found;
  }
  return nullptr;
}

const RegionState* Survey::home_of(Id id) const {
  if (remote_ != nullptr) remote_->need_entity(id);
  for (const Simulation* part : parts_) {
    if (const RegionState* home = part->regions().directory().find(id)) return home;
  }
  return nullptr;
}

Found Survey::find(Id id) const {
  const RegionState* home = home_of(id);
  const auto slot = home != nullptr ? home->slot_of(id) : std::nullopt;
  return slot && !home->row(*slot).gone ? Found{&home->row(*slot), slot->kind} : Found{};
}

Look Survey::look(Found found) const {
  return world().game().kinds[found.kind].look(state_of(*found.head), world().charter().settings.data());
}

std::vector<const RegionState*> Survey::regions() const {
  if (remote_ != nullptr) remote_->need_every_region();
  std::vector<const RegionState*> found;
  for (const Simulation* part : parts_)
    std::ranges::copy_if(part->regions().all(), std::back_inserter(found), &RegionState::owned);
  std::ranges::sort(found, {}, &RegionState::key);
  return found;
}

std::vector<const RegionState*> Survey::regions_held_by(Player player) const {
  if (remote_ != nullptr) remote_->need_holdings(player);
  std::vector<const RegionState*> found;
  for (const Simulation* part : parts_) std::ranges::copy(part->regions().held_by(player), std::back_inserter(found));
  std::ranges::sort(found, {}, &RegionState::key);
  return found;
}

std::vector<const RegionState*> Survey::regions_touching(const Bounds& box) const {
  constexpr int64_t most_lookups = 4096;
  const RegionKey first = region_of(box.low);
  const RegionKey last = region_of(box.high);
  std::vector<const RegionState*> found;
  if (int64_t{last.x - first.x + 1} * (last.y - first.y + 1) > most_lookups) {
    found = regions();
  } else {
    for (int32_t y = first.y; y <= last.y; ++y) {
      for (int32_t x = first.x; x <= last.x; ++x) found.push_back(region({.y = y, .x = x}));
    }
  }
  std::erase_if(found, [&](const RegionState* region) {
    return region == nullptr || region->key.is_hold() || !region->bounds.overlaps(box);
  });
  return found;
}

std::vector<Found> Survey::in_box(const Bounds& box) const {
  std::vector<Found> inside;
  for (const RegionState* touched : regions_touching(box)) {
    each_in(*touched, [&](Found found) {
      if (box.contains(found.head->at)) inside.push_back(found);
    });
  }
  return inside;
}

std::vector<Found> Survey::in_circle(Point centre, int32_t radius) const {
  std::vector<Found> inside = in_box(Bounds{centre, centre}.grown(radius));
  std::erase_if(inside, [&](Found found) { return !within(found.head->at, centre, radius); });
  return inside;
}

const void* Survey::service(Id id) const {
  if (remote_ != nullptr) remote_->need_service(id);
  for (const Simulation* part : parts_) {
    const auto& services = part->globals().services;
    if (const auto found = services.find(id); found != services.end()) return found->second.get();
  }
  return nullptr;
}

std::vector<Player> Survey::sharing_sight_with(Player player) const {
  std::vector<Player> party = {player};
  const auto record = world().records().find(player);
  if (record != world().records().end() && world().game().allies != nullptr) {
    std::ranges::copy(world().game().allies(record->second), std::back_inserter(party));
  }
  return party;
}

bool Survey::has_eyes_near(std::span<const Player> party, Point at, int32_t radius) const {
  return std::ranges::any_of(in_circle(at, radius), [&](Found found) { return is_among(party, found.head->owner); });
}

int32_t Survey::seen_from(Found found) const { return world().game().sight / (look(found).veiled ? 4 : 1); }

bool Survey::sees(Player player, Point at) const {
  return has_eyes_near(sharing_sight_with(player), at, world().game().sight);
}

bool Survey::sees(Player player, Found found) const {
  if (found.head->held()) return found.head->owner == player || is_open_to(player, holder_of(found.head->id));
  if (world().game().space) return sees_body(*this, player, found);
  const std::vector<Player> party = sharing_sight_with(player);
  return is_among(party, found.head->owner) || has_eyes_near(party, found.head->at, seen_from(found));
}

std::vector<Found> Survey::seen_by(Player player) const {
  if (world().game().space) return bodies_seen_by(*this, player);
  const int32_t sight = world().game().sight;
  const std::vector<Player> party = sharing_sight_with(player);
  std::map<RegionKey, std::vector<Point>> onlookers;
  for (const Player member : party) {
    for (const RegionState* held : regions_held_by(member)) {
      each_in(*held, [&](Found found) {
        if (found.head->owner != member || found.head->held()) return;
        const RegionKey first = region_of(found.head->at - Point{sight, sight});
        const RegionKey last = region_of(found.head->at + Point{sight, sight});
        for (int32_t y = first.y; y <= last.y; ++y) {
          for (int32_t x = first.x; x <= last.x; ++x) onlookers[{.y = y, .x = x}].push_back(found.head->at);
        }
      });
    }
  }
  std::vector<Found> seen;
  for (const auto& entry : onlookers) {
    const RegionState* viewed = region(entry.first);
    if (viewed == nullptr) continue;
    each_in(*viewed, [&](Found found) {
      const auto seen_within = [&](int32_t radius) {
        return std::ranges::any_of(entry.second, [&](Point eye) { return within(eye, found.head->at, radius); });
      };
      if (is_among(party, found.head->owner) || seen_within(seen_from(found))) seen.push_back(found);
    });
  }
  return seen;
}

Census Survey::census() const {
  Census census;
  for (const Simulation* part : parts_) census.deaths += part->deaths();
  for (const RegionState* counted : regions()) {
    uint64_t living = 0;
    each_in(*counted, [&](Found found) {
      ++living;
      census.moving += found.head->moved ? 1 : 0;
      census.idle += found.head->idle ? 1 : 0;
    });
    census.entities += living;
    census.deaths += counted->population() - living;
  }
  return census;
}

uint64_t Survey::hash_of_share() const {
  const Game& game = world().game();
  const std::vector<const RegionState*> all = regions();
  world().parallel().for_each(all.size(),
                              [&](size_t index, size_t /*thread*/) { all[index]->hash(game, Sight::everything); });

  uint64_t sum = 0;
  for (const RegionState* hashed : all) sum += hashed->hash(game, Sight::everything);
  for (const Simulation* part : parts_) sum += hash_services(*part, false);
  return sum;
}

uint64_t Survey::hash() const {
  uint64_t sum = hash_of(world().tick(), world().charter().seed, world().charter().settings.hash()) + hash_of_share() +
                 hash_services(world(), true);
  for (const auto& due : world().globals().far_messages) {
    for (const FarMessage& far_message : due.second) sum += hash_far_message(far_message);
  }
  for (const ChunkKey key : world().terrain().stored_keys()) sum += hash_chunk(key, world().terrain().chunk(key));
  return sum;
}

}  // namespace myriad
