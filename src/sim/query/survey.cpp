#include "myriad/sim/survey.h"

#include <map>

#include "sim/query/region_lookup.h"
#include "sim/query/remote_source.h"
#include "sim/query/world_hash.h"
#include "sim/space/sight.h"

namespace myriad {
namespace {

bool is_among(std::span<const Player> party, Player player) { return std::ranges::find(party, player) != party.end(); }

bool has_eyes_near(const Survey& survey, std::span<const Player> party, Point at, int32_t radius) {
  return std::ranges::any_of(survey.in_circle(at, radius),
                             [&](Found found) { return is_among(party, found.head->owner); });
}

int32_t seen_from(const Survey& survey, Found found) {
  return survey.world().game().sight / (survey.look(found).veiled ? 4 : 1);
}

std::vector<const Region*> without_storage(const std::vector<const RegionState*>& regions) {
  return {regions.begin(), regions.end()};
}

}  // namespace

Survey::Survey(const Simulation& world) : parts_{&world}, world_(&world) {}

Survey::Survey(std::vector<const Simulation*> parts, RemoteSource* remote)
    : parts_(std::move(parts)), world_(parts_.front()), remote_(remote) {}

const Region* Survey::region(const RegionKey& key) const { return region_at(*this, key); }

std::vector<const Region*> Survey::regions() const { return without_storage(regions_in(*this)); }

std::vector<const Region*> Survey::regions_held_by(Player player) const {
  return without_storage(myriad::regions_held_by(*this, player));
}

Found Survey::find(Id id) const {
  const RegionState* home = home_of(*this, id);
  const auto slot = home != nullptr ? home->slot_of(id) : std::nullopt;
  return slot && !home->row(*slot).gone ? Found{&home->row(*slot), slot->kind} : Found{};
}

Look Survey::look(Found found) const {
  return world().game().kinds[found.kind].look(state_of(*found.head), world().charter().settings.data());
}

std::vector<Found> Survey::in_box(const Bounds& box) const {
  std::vector<Found> inside;
  for (const RegionState* touched : regions_touching(*this, box)) {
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

bool Survey::sees(Player player, Point at) const {
  return has_eyes_near(*this, sharing_sight_with(player), at, world().game().sight);
}

bool Survey::sees(Player player, Found found) const {
  if (found.head->held()) return found.head->owner == player || is_open_to(player, holder_of(found.head->id));
  if (world().game().space) return sees_body(*this, player, found);
  const std::vector<Player> party = sharing_sight_with(player);
  return is_among(party, found.head->owner) || has_eyes_near(*this, party, found.head->at, seen_from(*this, found));
}

std::vector<Found> Survey::seen_by(Player player) const {
  if (world().game().space) return bodies_seen_by(*this, player);
  const int32_t sight = world().game().sight;
  const std::vector<Player> party = sharing_sight_with(player);
  std::map<RegionKey, std::vector<Point>> onlookers;
  for (const Player member : party) {
    for (const Region* held : regions_held_by(member)) {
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
    const Region* viewed = region(entry.first);
    if (viewed == nullptr) continue;
    each_in(*viewed, [&](Found found) {
      const auto seen_within = [&](int32_t radius) {
        return std::ranges::any_of(entry.second, [&](Point eye) { return within(eye, found.head->at, radius); });
      };
      if (is_among(party, found.head->owner) || seen_within(seen_from(*this, found))) seen.push_back(found);
    });
  }
  return seen;
}

Census Survey::census() const {
  Census census;
  for (const Simulation* part : parts_) census.deaths += part->deaths();
  for (const RegionState* counted : regions_in(*this)) {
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

Id Survey::holder_of(Id id) const {
  const RegionState* home = home_of(*this, id);
  return home != nullptr ? home->key.place : Id::none;
}

Found Survey::outermost(Id id) const {
  Found found = find(id);
  for (size_t depth = 0; found.head != nullptr && found.head->held(); ++depth)
    found = depth > deepest_place ? Found{} : find(holder_of(found.head->id));
  return found;
}

std::vector<Found> Survey::contents(Id holder) const {
  std::vector<Found> held;
  if (const Region* hold = holder == Id::none ? nullptr : region(hold_of(holder)))
    each_in(*hold, [&](Found found) { held.push_back(found); });
  return held;
}

Stowage Survey::stowage(Found found) const {
  const auto ask = world().game().kinds[found.kind].stowage;
  return ask != nullptr ? ask(state_of(*found.head), world().charter().settings.data()) : Stowage{};
}

uint32_t Survey::bulk_of(std::span<const Found> entities) const {
  uint32_t bulk = 0;
  for (const Found found : entities) bulk += std::max<uint32_t>(stowage(found).bulk, 1);
  return bulk;
}

bool Survey::is_open_to(Player player, Id holder) const {
  for (size_t depth = 0; depth <= deepest_place; ++depth, holder = holder_of(holder)) {
    const Head* head = find(holder).head;
    if (head == nullptr) break;
    if (head->owner != 0) return head->owner == player;
  }
  return false;
}

std::vector<Found> Survey::held_by(Player player) const {
  std::vector<Found> held;
  for (const Region* hold : regions_held_by(player)) {
    if (!hold->key.is_hold()) continue;
    each_in(*hold, [&](Found found) {
      if (found.head->owner == player) held.push_back(found);
    });
  }
  for (size_t next = 0; next < held.size() && player != 0; ++next) {
    for (const Found inner : contents(held[next].head->id)) {
      if (inner.head->owner == 0) held.push_back(inner);
    }
  }
  return held;
}

const Atlas& Survey::atlas() const { return simulation_of(*this).atlas(); }

std::vector<Found> Survey::on_map(const Chart& chart) const {
  std::vector<Found> standing;
  for (const RegionState* part : regions_of(*this, chart))
    each_in(*part, [&](Found found) { standing.push_back(found); });
  return standing;
}

uint64_t Survey::hash() const { return world_hash(*this); }

}  // namespace myriad
