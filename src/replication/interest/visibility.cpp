#include "replication/interest/visibility.h"

#include <utility>

#include "protocol/world/packet.h"

namespace myriad {
namespace {

// Changes whenever an entity in the region does, or an eye that could see into it.
uint64_t stamp_of(const Simulation& world, const RegionKey& key) {
  const RegionState* region = world.regions().find(key);
  uint64_t stamp = 0;
  for (size_t side = 0; side < regions_around; ++side) {
    const RegionState* other = region != nullptr ? region->around[side] : world.regions().find(key.beside(side));
    stamp = hash_step(stamp, other != nullptr ? other->revision : 0);
  }
  return stamp;
}

}  // namespace

protocol::SightSources sight_sources_near(const Simulation& world, std::span<const Player> party,
                                          std::span<const RegionKey> regions) {
  std::vector<Point> eyes;
  for (const Player member : party) {
    for (const RegionState* held : world.regions().held_by(member)) {
      if (protocol::mask_within(regions, held->key) == 0) continue;
      Survey::each_in(*held, [&](Found found) {
        if (found.head->owner == member) eyes.push_back(found.head->at);
      });
    }
  }
  return protocol::SightSources(std::move(eyes));
}

void Visibility::invalidate() {
  for (auto& entry : scanned_) entry.second.stamp.reset();
}

const VisibleEntity* Visibility::find(Id id) const {
  const auto found = entities_.find(id);
  return found == entities_.end() ? nullptr : &found->second;
}

void Visibility::mark_dirty(VisibleEntity& entity) {
  if (!std::exchange(entity.dirty, true)) dirty_.push_back(&entity);
}

void Visibility::lose_sight_of(ScannedRegion& scanned) {
  for (VisibleEntity* entity : scanned.seen) {
    entity->in_sight = false;
    mark_dirty(*entity);
  }
  scanned.seen.clear();
}

std::vector<RegionKey> Visibility::update(const Simulation& world) {
  const Survey survey(world);
  if (std::vector<Player> party = survey.sharing_sight_with(player_); party != party_) {
    party_ = std::move(party);
    invalidate();
  }
  // All are lost before any is found again, since an entity may have crossed from one scanned to another.
  for (auto scanned = scanned_.begin(); scanned != scanned_.end();) {
    const bool kept = std::ranges::binary_search(regions_, scanned->first);
    if (!kept) lose_sight_of(scanned->second);
    scanned = kept ? std::next(scanned) : scanned_.erase(scanned);
  }
  std::vector<RegionKey> changed;
  for (const RegionKey& key : regions_) {
    ScannedRegion& scanned = scanned_[key];
    const uint64_t stamp = stamp_of(world, key);
    if (std::exchange(scanned.stamp, stamp) == stamp) continue;
    lose_sight_of(scanned);
    changed.push_back(key);
  }
  if (changed.empty()) return changed;
  protocol::SightSources eyes = sight_sources_near(world, party_, changed);
  for (const RegionKey& key : changed) {
    if (const RegionState* region = world.regions().find(key)) scan(survey, *region, eyes, scanned_[key]);
  }
  return changed;
}

void Visibility::scan(const Survey& survey, const RegionState& region, protocol::SightSources& eyes,
                      ScannedRegion& scanned) {
  const int32_t sight = survey.world().game().sight;
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    const Rows& rows = region.tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      const Head& head = rows[rank];
      const bool friendly = std::ranges::find(party_, head.owner) != party_.end();
      if (!friendly && !eyes.see(head.at, sight)) continue;
      const Look look = survey.look({&head, kind});
      if (!friendly && look.veiled && !eyes.see(head.at, sight, true)) continue;
      if (head.gone) {
        if (const auto found = entities_.find(head.id); found != entities_.end()) found->second.died = true;
        continue;
      }
      VisibleEntity& entity = entities_[head.id];
      record(entity, head, look);
      entity.near = friendly || eyes.see(head.at, sight / 2);
      mark_dirty(entity);
      scanned.seen.push_back(&entity);
    }
  }
}

void Visibility::record(VisibleEntity& entity, const Head& head, const Look& look) {
  entity.id = head.id;
  entity.in_sight = true;
  entity.striking = look.striking;
  entity.now.at = protocol::on_grain(head.at);
  entity.now.target = look.target;
  protocol::pack_attributes(entity.now, {head, look}, head.owner == player_,
                            [this](std::string_view name, uint32_t last) { return number_for(name, last); });
}

uint32_t Visibility::number_for(std::string_view name, uint32_t last) {
  name = name.substr(0, protocol::most_name_bytes);
  if (names_[last] == name) return last;
  const auto number = static_cast<size_t>(std::ranges::find(names_, name) - names_.begin());
  if (number == protocol::most_names) return 0;
  if (number == names_.size()) names_.emplace_back(name);
  return static_cast<uint32_t>(number);
}

}  // namespace myriad
