#include "replication/map/interest/vision.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "sim/storage/sort_unique.h"

namespace myriad {
namespace {

// Steps that differ by no more than this are steady.
constexpr int32_t wobble = 4;

Bounds bounds_of(const RegionKey& key) {
  return {key.corner(), key.corner() + Point{region_side - 1, region_side - 1}};
}

}  // namespace

Vision::~Vision() {
  for (const auto& entry : viewed_) samples_.release(entry.first);
}

std::vector<RegionKey> Vision::viewed_regions() const {
  std::vector<RegionKey> keys;
  keys.reserve(viewed_.size());
  for (const auto& entry : viewed_) keys.push_back(entry.first);
  return keys;
}

void Vision::find_eyes() {
  seen_anew_.clear();
  if (std::vector<Player> party = Survey(world_).sharing_sight_with(player_); party != party_) {
    party_ = std::move(party);
    for (auto& entry : eyes_) entry.second.revision = 0;
    seen_anew_ = viewed_regions();
  }
  for (const Player member : party_) {
    for (const RegionState* region : world_.regions().held_by(member)) {
      if (region->key.is_hold()) continue;
      Eyes& eyes = eyes_[region->key];
      eyes.is_held = true;
      if (std::exchange(eyes.revision, region->revision) != region->revision) update_eyes(*region, eyes);
    }
  }
  for (auto entry = eyes_.begin(); entry != eyes_.end();) {
    const bool is_held = std::exchange(entry->second.is_held, false);
    if (!is_held) note_eye_change(entry->first, entry->second.reach);
    entry = is_held ? std::next(entry) : eyes_.erase(entry);
  }
  sort_unique(seen_anew_);
}

void Vision::update_eyes(const RegionState& region, Eyes& eyes) {
  size_t count = 0;
  bool changed = false;
  Bounds bounds;
  for (const Table& table : region.tables) {
    for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
      const Head& head = table.rows[rank];
      if (!is_in_party(head.owner)) continue;
      // One that has just died sees nothing, but its death is seen.
      bounds.add(head.at);
      if (head.gone) continue;
      if (count == eyes.points.size()) eyes.points.push_back(held_at);
      changed |= std::exchange(eyes.points[count++], head.at) != head.at;
    }
  }
  const Bounds reach = bounds.grown(world_.game().sight);
  changed |= count != eyes.points.size() || reach.low != eyes.reach.low || reach.high != eyes.reach.high;
  eyes.points.resize(count);
  if (!changed) return;
  Bounds both = std::exchange(eyes.reach, reach);
  both.add(reach);
  note_eye_change(region.key, both);
}

void Vision::note_eye_change(const RegionKey& key, const Bounds& reach) {
  for (size_t side = 0; side < regions_around; ++side) {
    if (reach.overlaps(bounds_of(key.beside(side)))) seen_anew_.push_back(key.beside(side));
  }
}

bool Vision::has_eyes_on(const RegionKey& key) const {
  if (eyes_.contains(key)) return true;
  for (size_t side = 0; side < regions_around; ++side) {
    const auto eyes = eyes_.find(key.beside(side));
    if (eyes != eyes_.end() && eyes->second.reach.overlaps(bounds_of(key))) return true;
  }
  return false;
}

void Vision::watch_regions() {
  std::erase_if(seen_anew_, [&](const RegionKey& key) {
    const auto viewed = viewed_.find(key);
    if (has_eyes_on(key)) {
      if (viewed == viewed_.end()) viewed_[key].samples = &samples_.watch(key);
      if (viewed != viewed_.end()) viewed->second.eyes_changed = true;
      return false;
    }
    if (viewed == viewed_.end()) return true;
    maybe_lost_.insert(maybe_lost_.end(), viewed->second.slots.begin(), viewed->second.slots.end());
    viewed_.erase(viewed);
    samples_.release(key);
    return true;
  });
}

protocol::SightGrid Vision::eyes_on(const RegionKey& key) const {
  std::array<std::span<const Point>, regions_around> near;
  for (size_t side = 0; side < regions_around; ++side) {
    const auto eyes = eyes_.find(key.beside(side));
    if (eyes != eyes_.end() && eyes->second.reach.overlaps(bounds_of(key))) near[side] = eyes->second.points;
  }
  return {key, world_.game().sight, near};
}

ChunkBits Vision::tiles_in_sight(const RegionKey& key, const ChunkBits& tiles) const {
  const protocol::SightGrid eyes = eyes_on(key);
  ChunkBits seen{};
  for (int32_t y = 0; y < chunk_tiles; ++y) {
    for (uint32_t left = tiles[y]; left != 0; left &= left - 1) {
      const int32_t x = std::countr_zero(left);
      if (eyes.sees(key.corner() + tile_centre(x, y))) seen[y] |= 1U << x;
    }
  }
  return seen;
}

void Vision::look() {
  for (const Slot slot : lost_) entities_[slot] = {};
  move_all(lost_, free_slots_);
  changes_.clear();
  new_owners_.clear();
  for (auto& [key, viewed] : viewed_) {
    if (std::exchange(viewed.eyes_changed, false) || viewed.version != viewed.samples->version) scan(key, viewed);
  }
  // Only now, since an entity may have crossed from one region to another.
  for (const Slot slot : maybe_lost_) {
    if (slot == no_slot || entities_[slot].seen_at == world_.tick()) continue;
    entities_[slot].sample = nullptr;
    changes_.push_back(slot);
    lost_.push_back(slot);
  }
  maybe_lost_.clear();
  for (const Slot slot : lost_) {
    slots_.erase(entities_[slot].id);
    count(entities_[slot].owner, -1);
  }
}

void Vision::scan(const RegionKey& key, ViewedRegion& viewed) {
  const std::span<const Sample> samples = viewed.samples->samples;
  const bool are_new = std::exchange(viewed.version, viewed.samples->version) != viewed.version;
  const size_t first_old = maybe_lost_.size();
  const size_t old_count = viewed.slots.size();
  move_all(viewed.slots, maybe_lost_);
  viewed.slots.assign(samples.size(), no_slot);
  std::optional<protocol::SightGrid> eyes;
  for (size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    if (!is_in_party(sample.owner)) {
      if (!eyes) eyes = eyes_on(key);
      if (!eyes->sees(sample.at, sample.veiled)) continue;
    }
    const size_t old_index = are_new ? sample.previous : index;
    Slot slot = old_index < old_count ? std::exchange(maybe_lost_[first_old + old_index], no_slot) : no_slot;
    if (slot == no_slot) slot = slot_of(sample.id);
    if (slot != no_slot) {
      follow(slot, sample, are_new);
    } else if (!sample.gone) {
      slot = add(sample);
    }
    if (!sample.gone) viewed.slots[index] = slot;
  }
}

Vision::Slot Vision::add(const Sample& sample) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<Slot>(entities_.size()));
    entities_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  entities_[slot] = {.sample = &sample,
                     .id = sample.id,
                     .owner = sample.owner,
                     .at = sample.at,
                     .last_step = {},
                     .seen_at = world_.tick(),
                     .restyled = true};
  slots_.set(sample.id, slot);
  count(sample.owner, 1);
  changes_.push_back(slot);
  return slot;
}

void Vision::follow(Slot slot, const Sample& sample, bool is_new_sample) {
  const Tick now = world_.tick();
  SeenEntity& entity = entities_[slot];
  entity.sample = &sample;
  entity.seen_at = now;
  if (!is_new_sample || !sample.changed) return;
  changes_.push_back(slot);
  entity.restyled = sample.restyled;
  if (sample.gone) lost_.push_back(slot);
  if (sample.owner != entity.owner) {
    count(sample.owner, 1);
    count(std::exchange(entity.owner, sample.owner), -1);
  }
  if (sample.striking) entity.acted_at = now;
  if (sample.at == entity.at) return;
  const Point step = sample.at - std::exchange(entity.at, sample.at);
  const bool is_steady = within(step, entity.step_on(now - 1), wobble);
  entity.steady_steps = is_steady ? static_cast<uint8_t>(std::min(entity.steady_steps + 1, UINT8_MAX)) : 0;
  entity.last_step = step;
  entity.moved_at = entity.acted_at = now;
}

void Vision::count(Player owner, int32_t change) {
  uint32_t& count = owners_[owner];
  if (count == 0) new_owners_.push_back(owner);
  count += static_cast<uint32_t>(change);
  if (count == 0) owners_.erase(owner);
}

}  // namespace myriad
