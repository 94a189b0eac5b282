#include "protocol/stream/entity_table.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "myriad/fixed/hash.h"

namespace myriad::protocol {
namespace {

constexpr uint8_t quiet_ticks_until_inactive = 24;
constexpr uint64_t ticks_remembered = 300;

void count_up(uint8_t& ticks) { ticks = static_cast<uint8_t>(ticks + (ticks < UINT8_MAX ? 1 : 0)); }

}  // namespace

size_t EntityTable::index_of_remembered(Handle handle) const {
  const auto found = std::ranges::find(remembered_.rbegin(), remembered_.rend(), handle, &Remembered::handle);
  return static_cast<size_t>(remembered_.rend() - found) - 1;
}

void EntityTable::activate(Handle handle) {
  active_.insert(handle);
  entities_[handle].ticks_quiet = 0;
}

std::vector<Id> EntityTable::advance() {
  ++ticks_;
  advanced_.clear();
  active_.each([&](Handle handle) {
    StreamedEntity& entity = entities_[handle];
    entity.track.advance();
    entity.striking = false;
    entity.lost_target = entity.target != no_handle && !is_shown_.contains(entity.target);
    if (entity.lost_target) entity.target = no_handle;
    advanced_.insert_if(handle, entity.track.is_moving() | entity.lost_target);
    entity.hits_due = std::exchange(entity.hits_due_next, 0);
    entity.shots_due >>= 1U;
    count_up(entity.ticks_quiet);
    count_up(entity.ticks_since_strike);
    if (entity.ticks_quiet >= quiet_ticks_until_inactive && !entity.track.is_moving() && entity.target == no_handle)
      active_.erase(handle);
  });

  std::vector<Id> forgotten;
  const auto forget = [&](Handle handle) {
    forgotten.push_back(std::exchange(entities_[handle], {}).id);
    free_.push_back(handle);
  };
  for (const Handle handle : dying_) forget(handle);
  dying_.clear();
  auto kept = remembered_.begin();
  const auto too_many = [&] { return std::cmp_greater(remembered_.end() - kept, most_remembered); };
  for (; kept != remembered_.end() && (kept->since + ticks_remembered < ticks_ || too_many()); ++kept)
    forget(kept->handle);
  remembered_.erase(remembered_.begin(), kept);
  return forgotten;
}

Handle EntityTable::add(Id id) {
  if (free_.empty()) {
    free_.push_back(end());
    entities_.emplace_back();
  }
  const Handle handle = free_.back();
  free_.pop_back();
  entities_[handle].id = id;
  show(handle);
  return handle;
}

void EntityTable::bring_back(size_t remembered_index) {
  const auto place = remembered_.begin() + static_cast<ptrdiff_t>(remembered_index);
  StreamedEntity& entity = entities_[place->handle];
  entity = {.track = {.at = entity.track.at}, .id = entity.id, .attributes = entity.attributes};
  show(place->handle);
  remembered_.erase(place);
}

void EntityTable::show(Handle handle) {
  entities_[handle].state = StreamedEntity::State::shown;
  is_shown_.insert(handle);
  activate(handle);
  ++shown_;
}

void EntityTable::withdraw(Handle handle, bool died) {
  entities_[handle].state = died ? StreamedEntity::State::dying : StreamedEntity::State::remembered;
  is_shown_.erase(handle);
  active_.erase(handle);
  --shown_;
  died ? dying_.push_back(handle) : remembered_.push_back({handle, ticks_});
}

uint64_t EntityTable::checksum() const {
  uint64_t sum = 0;
  for (const StreamedEntity& entity : entities_) {
    if (entity.state != StreamedEntity::State::shown) continue;
    sum += scramble(raw(entity.id) + std::bit_cast<uint64_t>(entity.track.at) * 31 + entity.target +
                    (uint64_t{static_cast<uint32_t>(entity.attributes.health)} << 20U));
  }
  return sum;
}

}  // namespace myriad::protocol
