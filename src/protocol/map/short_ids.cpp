#include "protocol/map/short_ids.h"

#include <bit>

namespace myriad::protocol {
namespace {

constexpr int rank_order = 7;
constexpr int creator_order = 7;

}  // namespace

int kind_bits(const Game& game) { return static_cast<int>(std::bit_width(game.kinds.size() - 1)); }

size_t read_kind(BitReader& in, const Game& game) {
  const auto kind = static_cast<size_t>(in.bits(kind_bits(game)));
  if (kind >= game.kinds.size()) in.fail("an entity is of no known kind");
  return in.ok() ? kind : 0;
}

const Head* row_at(const RegionState* region, size_t kind, uint64_t rank) {
  if (region == nullptr || kind >= region->tables.size() || rank >= region->tables[kind].rows.size()) return nullptr;
  return &region->tables[kind].rows[static_cast<uint32_t>(rank)];
}

bool ShortIds::write(BitWriter& out, Id id) const {
  const RegionState* region = world_.regions().directory().find(id);
  if (region == nullptr) {
    const std::optional<Newborn> newborn = as_newborn(id);
    if (!newborn) return false;
    out.flag(true);
    out.number(raw(newborn->creator), creator_order);
    out.number(newborn->ordinal);
    return true;
  }
  const size_t side = key_.side_of(region->key);
  const auto slot = (known_ & mask_of(side)) != 0 ? region->slot_of(id) : std::nullopt;
  if (!slot) return false;
  out.flag(false);
  if (!out.flag(side == own_side)) out.bits(side < own_side ? side : side - 1, 3);
  out.bits(slot->kind, kind_bits(world_.game()));
  out.number(slot->rank, rank_order);
  return true;
}

Id ShortIds::read(BitReader& in) const {
  if (in.flag()) {
    const Id creator{in.number(creator_order)};
    return id_of({creator, static_cast<uint32_t>(in.number())});
  }
  size_t side = own_side;
  if (!in.flag()) {
    side = static_cast<size_t>(in.bits(3));
    side += side < own_side ? 0 : 1;
  }
  const auto kind = static_cast<size_t>(in.bits(kind_bits(world_.game())));
  const Head* row = row_at(world_.regions().find(key_.beside(side)), kind, in.number(rank_order));
  return row != nullptr ? row->id : Id::none;
}

std::optional<ShortIds::Newborn> ShortIds::as_newborn(Id id) const {
  for (const FarMessage& far_message : world_.far_messages_landed()) {
    if (far_message.to.size() != 1 || far_message.to.front() != id || !is_service(far_message.sender)) continue;
    const uint64_t ordinal = raw(id) - raw(id_of({far_message.sender, 0}));
    if (ordinal <= most_recipients) return Newborn{far_message.sender, static_cast<uint32_t>(ordinal)};
  }
  return std::nullopt;
}

}  // namespace myriad::protocol
