#include "sim/storage/region_state.h"

#include <bit>
#include <cstring>
#include <utility>

#include "myriad/game.h"

namespace myriad {
namespace {

// From the back, so that each row moves at most once.
void insert(Table& table, std::span<EntityCopy> arrivals, BufferPool& pool) {
  Rows& rows = table.rows;
  uint32_t unmoved = rows.size();
  auto waiting = static_cast<uint32_t>(arrivals.size());
  rows.grow_to(unmoved + waiting, pool);
  for (; waiting > 0; --waiting) {
    const Head& arrival = arrivals[waiting - 1].head();
    const uint32_t before = rows.count_before(arrival.id, unmoved);
    if (before < unmoved) {
      std::memmove(static_cast<void*>(&rows[before + waiting]), &rows[before],
                   size_t{unmoved - before} * rows.stride());
    }
    std::memcpy(static_cast<void*>(&rows[before + waiting - 1]), &arrival, rows.stride());
    unmoved = before;
  }
  const size_t near_messages_before = table.near_messages.size();
  for (EntityCopy& entity : arrivals) std::ranges::move(entity.near_messages, std::back_inserter(table.near_messages));
  if (table.near_messages.size() != near_messages_before)
    std::ranges::stable_sort(table.near_messages, {}, &NearMessage::sender);
}

uint64_t hash_entity(const Kind& kind, const Head& head, std::span<const NearMessage> near_messages, Sight sight) {
  const uint32_t flags = (head.idle ? 1U : 0U) | (head.gone ? 2U : 0U) | (head.moved ? 4U : 0U);
  uint64_t hash = hash_of(raw(head.id) + kind.name_hash, std::bit_cast<uint64_t>(head.at), head.owner << 3U | flags,
                          hash_value(*kind.type, state_of(head), sight));
  for (const NearMessage& near_message : near_messages) {
    hash = hash_of(hash, near_message.to, near_message.due, near_message.at.x, near_message.at.y, near_message.owner,
                   hash_text(near_message.body.type().name),
                   hash_value(near_message.body.type(), near_message.body.data(), sight));
  }
  return hash;
}

}  // namespace

std::span<const NearMessage> Table::near_messages_of(Id sender) const {
  const auto found = std::ranges::equal_range(near_messages, sender, {}, &NearMessage::sender);
  return {found.begin(), found.end()};
}

RegionState::RegionState(const Game& game, RegionKey place) : Region{place} {
  around[own_side] = this;
  if (game.is_in_space(key)) bodies = std::make_unique<BodyIndex>();
  tables.reserve(game.kinds.size());
  for (const Kind& kind : game.kinds) tables.emplace_back(kind.stride);
}

std::optional<RegionState::Slot> RegionState::slot_of(Id id) const {
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    if (const auto rank = tables[kind].rows.rank_of(id)) return Slot{kind, *rank};
  }
  return std::nullopt;
}

uint32_t RegionState::population() const {
  uint32_t count = 0;
  for (const Table& table : tables) count += table.rows.size();
  return count;
}

std::vector<EntityCopy> RegionState::entity_copies() const {
  std::vector<EntityCopy> all;
  all.reserve(population());
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    const Rows& rows = tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      all.emplace_back(kind, rows.stride(), rows[rank], tables[kind].near_messages_of(rows[rank].id));
    }
  }
  return all;
}

uint64_t RegionState::hash(const Game& game, Sight sight) const {
  std::optional<uint64_t>& kept = hashes_[sight == Sight::everything ? 0 : 1];
  if (kept) return *kept;
  uint64_t sum = 0;
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    const Rows& rows = tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      sum += hash_entity(game.kinds[kind], rows[rank], tables[kind].near_messages_of(rows[rank].id), sight);
      if (key.is_hold()) sum += hash_of(key.place, rows[rank].id);
    }
  }
  kept = sum;
  return sum;
}

void RegionState::swap_buffers() {
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    Table& table = tables[kind];
    if (!may_hold(kind) || !std::exchange(table.next_differs, false)) continue;
    std::swap(table.rows, table.next_rows);
    std::swap(table.near_messages, table.next_near_messages);
  }
}

void RegionState::release_next_rows(BufferPool& pool) {
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    if (may_hold(kind)) tables[kind].next_rows.release(pool);
  }
}

void RegionState::commit(BufferPool& pool) {
  if (stepped) bounds = next_bounds;
  changed_bounds = std::exchange(next_changed_bounds, {});
  if (std::exchange(next_differs, false)) swap_buffers();
  std::ranges::sort(arrivals, stored_before);
  auto first = arrivals.begin();
  uint64_t kinds_now = 0;
  next_timer_at = 0;
  for (size_t kind = 0; kind < tables.size(); ++kind) {
    Table& table = tables[kind];
    auto last = first;
    for (; last != arrivals.end() && last->kind() == kind; ++last) {
      bounds.add(last->head().at);
      changed_bounds.add(last->head().at);
    }
    if (first == last && !may_hold(kind)) continue;
    if (first != last) insert(table, {first, last}, pool);
    first = last;
    for (const NearMessage& near_message : table.near_messages)
      next_timer_at = next_timer_at == 0 ? near_message.due : std::min(next_timer_at, near_message.due);
    if (table.rows.size() != 0) {
      kinds_now |= uint64_t{1} << (kind % 64);
    } else {
      table.rows.release(pool);
      table.next_rows.release(pool);
    }
  }
  kinds = kinds_now;
  arrivals = std::vector<EntityCopy>();
  hashes_ = {};
  if (bodies) bodies->rebuild(*this);
}

size_t detail::kind_count(const Region& region) { return static_cast<const RegionState&>(region).tables.size(); }

detail::RowSpan detail::rows_of(const Region& region, size_t kind) {
  const Rows& rows = static_cast<const RegionState&>(region).tables[kind].rows;
  return {rows.bytes().data(), rows.size(), rows.stride()};
}

}  // namespace myriad
