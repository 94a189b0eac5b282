#include "replication/map/interest/vision.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

// Steps that differ by no more than this are steady.
constexpr int32_t wobble = 4;

}  // namespace

Vision::~Vision() {
  for (const ViewedRegion& viewed : viewed_) samples_.release(viewed.key);
}

const Vision::ViewedRegion* Vision::find(const RegionKey& key) const {
  const auto found = std::ranges::lower_bound(viewed_, key, {}, &ViewedRegion::key);
  return found != viewed_.end() && found->key == key ? &*found : nullptr;
}

bool Vision::sees_anew(const RegionKey& key) const {
  const ViewedRegion* viewed = find(key);
  return viewed != nullptr && viewed->is_seen_anew;
}

void Vision::stop_viewing(const ViewedRegion& viewed) {
  maybe_lost_.insert(maybe_lost_.end(), viewed.slots.begin(), viewed.slots.end());
  samples_.release(viewed.key);
}

void Vision::change_view() {
  const std::vector<RegionInView> view = eyes_.view();
  std::vector<ViewedRegion> old = std::exchange(viewed_, {});
  viewed_.reserve(view.size());
  auto kept = old.begin();
  for (const RegionInView& region : view) {
    for (; kept != old.end() && kept->key < region.key; ++kept) stop_viewing(*kept);
    if (kept == old.end() || kept->key != region.key) {
      viewed_.push_back({region, &samples_.watch(region.key)});
      newly_in_view_.push_back(region.key);
      continue;
    }
    kept->has_other_eyes = kept->seen_from != region.seen_from;
    static_cast<RegionInView&>(*kept) = region;
    viewed_.push_back(std::move(*kept++));
  }
  for (; kept != old.end(); ++kept) stop_viewing(*kept);
}

ChunkBits Vision::tiles_in_sight(const RegionKey& key, const ChunkBits& tiles) const {
  SightTest eyes = eyes_.test_for(*find(key));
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
  prefetch_if_small(entities_);
  prefetch_if_small(viewed_);
  for (const Slot slot : lost_) slots_.erase(std::exchange(entities_[slot], {}).id);
  move_all(lost_, free_slots_);
  changes_.clear();
  new_owners_.clear();
  newly_in_view_.clear();
  if (eyes_.update()) change_view();
  for (const ViewedRegion& viewed : viewed_) {
    __builtin_prefetch(viewed.samples);
    __builtin_prefetch(viewed.slots.data());
  }
  for (ViewedRegion& viewed : viewed_) {
    samples_.refresh(*viewed.samples, eyes_.region_of(viewed));
    viewed.is_seen_anew = std::exchange(viewed.has_other_eyes, false) || eyes_.have_moved_near(viewed);
    if (viewed.is_seen_anew || viewed.version != viewed.samples->version) scan(viewed);
  }
  // Only now, since an entity may have crossed from one region to another.
  for (const Slot slot : maybe_lost_) {
    if (slot == no_slot || entities_[slot].seen_at == world_.tick()) continue;
    entities_[slot].sample = nullptr;
    changes_.push_back(slot);
    lost_.push_back(slot);
  }
  maybe_lost_.clear();
  for (const Slot slot : lost_) count(entities_[slot].owner, -1);
}

void Vision::scan(ViewedRegion& viewed) {
  const std::span<const Sample> samples = viewed.samples->samples;
  const bool are_new = std::exchange(viewed.version, viewed.samples->version) != viewed.samples->version;
  const size_t first_old = maybe_lost_.size();
  const size_t old_count = viewed.slots.size();
  move_all(viewed.slots, maybe_lost_);
  viewed.slots.assign(samples.size(), no_slot);
  SightTest eyes = eyes_.test_for(viewed);
  for (size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    if (!eyes_.is_in_party(sample.owner) && !eyes.sees(sample.at, sample.veiled)) continue;
    const size_t old_index = are_new ? sample.previous : index;
    Slot slot = old_index < old_count ? std::exchange(maybe_lost_[first_old + old_index], no_slot) : no_slot;
    if (slot == no_slot) slot = slots_.find(sample.id);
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
