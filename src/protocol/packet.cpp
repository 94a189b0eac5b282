#include "protocol/packet.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace myriad::protocol {
namespace {

constexpr int rank_order = 5;

int kind_bits(const Game& game) { return static_cast<int>(std::bit_width(game.kinds.size() - 1)); }

const Head* row_at(const Region* region, size_t kind, uint64_t rank) {
  if (region == nullptr || kind >= region->tables.size() || rank >= region->tables[kind].rows.size()) return nullptr;
  return &region->tables[kind].rows[static_cast<uint32_t>(rank)];
}

// Names an entity by which of the nine regions it is in, its kind and its rank, as of the previous tick; or, if a
// service is bringing it into being on this tick, by what its id is derived from.
class RankNames : public IdNames {
 public:
  RankNames(const World& world, Tick tick, const RegionKey& key, RegionMask known)
      : world_(world), conceived_(tick - world.game().far_delay), key_(key), known_(known) {}

  bool write(BitWriter& out, Id id) const override {
    const Region* region = world_.regions().directory().find(id);
    if (region == nullptr) return write_newborn(out, id);
    const size_t side = key_.side_of(region->key);
    const auto slot = (known_ & mask_of(side)) != 0 ? region->slot_of(id) : std::nullopt;
    if (!slot) return false;
    out.flag(false);
    if (!out.flag(side == own_side)) out.bits(side < own_side ? side : side - 1, 3);
    out.bits(slot->kind, kind_bits(world_.game()));
    out.number(slot->rank, rank_order + 2);
    return true;
  }

  Id read(BitReader& in) const override {
    if (in.flag()) {
      const Id creator{in.number(7)};
      return derive_id(creator, conceived_, static_cast<uint32_t>(in.number()));
    }
    size_t side = own_side;
    if (!in.flag()) {
      side = static_cast<size_t>(in.bits(3));
      side += side < own_side ? 0 : 1;
    }
    const auto kind = static_cast<size_t>(in.bits(kind_bits(world_.game())));
    const Head* row = row_at(world_.regions().find(key_.beside(side)), kind, in.number(rank_order + 2));
    return row != nullptr ? row->id : Id::none;
  }

 private:
  bool write_newborn(BitWriter& out, Id id) const {
    for (const Letter& letter : world_.letters_landed()) {
      if (letter.to.size() != 1 || letter.to.front() != id || !is_service(letter.sender)) continue;
      const uint64_t ordinal = raw(id) - raw(derive_id(letter.sender, conceived_, 0));
      if (ordinal > most_recipients) continue;
      out.flag(true);
      out.number(raw(letter.sender), 7);
      out.number(ordinal);
      return true;
    }
    return false;
  }

  const World& world_;
  Tick conceived_;
  RegionKey key_;
  RegionMask known_;
};

// Ranks ascend strictly, and go as gaps in whichever code suits how close they are.
void write_ranks(BitWriter& out, std::span<const uint32_t> ranks) {
  const auto write_gaps = [&](int order) {
    BitWriter gaps;
    gaps.number(static_cast<uint64_t>(order), 1);
    for (size_t i = 1; i < ranks.size(); ++i) gaps.number(ranks[i] - ranks[i - 1] - 1, order);
    return gaps;
  };
  out.number(ranks.size() - 1, 2);
  out.number(ranks.front(), rank_order);
  if (ranks.size() == 1) return;
  BitWriter best = write_gaps(0);
  for (int order = 1; order < 16; ++order) {
    BitWriter gaps = write_gaps(order);
    if (gaps.size_bits() >= best.size_bits()) break;
    best = std::move(gaps);
  }
  out.append(best);
}

std::vector<uint64_t> read_ranks(BitReader& in) {
  std::vector<uint64_t> ranks(in.count(most_recipients, 2) + 1);
  ranks[0] = in.number(rank_order);
  if (ranks.size() == 1) return ranks;
  const int order = static_cast<int>(in.number_up_to(15, 1));
  for (size_t i = 1; i < ranks.size(); ++i) ranks[i] = ranks[i - 1] + 1 + in.number(order);
  return ranks;
}

// A letter to a group that spans regions is spelt out in the first; the others say which neighbour has it, and
// which of that neighbour's letters it is.
void write_contents(BitWriter& out, StateWriter& writer, const Region& region, RegionMask known, const Letter& letter) {
  for (size_t side = 0; side < own_side; ++side) {
    if ((known & mask_of(side)) == 0 || region.around[side] == nullptr) continue;
    uint64_t before = 0;
    const Letter* last = nullptr;
    for (const Addressed& mail : region.around[side]->mail) {
      if (mail.letter == &letter) {
        out.flag(true);
        out.bits(side, 2);
        out.number(before);
        return;
      }
      if (std::exchange(last, mail.letter) != mail.letter && !mail.letter->body.type().secret) ++before;
    }
  }
  out.flag(false);
  writer.id(letter.sender);
  writer.body(letter.body);
}

Letter read_contents(BitReader& in, StateReader& reader, const RegionKey& key, const Segments& earlier) {
  if (!in.flag()) {
    const Id sender = reader.id();
    return {{.sender = sender, .body = reader.body()}};
  }
  const auto neighbour = earlier.find(key.beside(static_cast<size_t>(in.bits(2))));
  const uint64_t index = in.number();
  if (neighbour != earlier.end() && index < neighbour->second.letters.size())
    return {Envelope(neighbour->second.letters[static_cast<size_t>(index)])};
  in.fail("a letter is a copy of one that was not sent");
  return {};
}

bool write_letters(BitWriter& out, StateWriter& writer, const Game& game, const Region& region, RegionMask known) {
  bool any = false;
  for (auto mail = region.mail.begin(); mail != region.mail.end();) {
    const Letter& letter = *mail->letter;
    std::vector<std::vector<uint32_t>> ranks_by_kind(game.kinds.size());
    for (; mail != region.mail.end() && mail->letter == &letter; ++mail) {
      if (const auto slot = region.slot_of(mail->to)) ranks_by_kind[slot->kind].push_back(slot->rank);
    }
    if (letter.body.type().secret) continue;
    any = out.flag(true);
    write_contents(out, writer, region, known, letter);
    bool first = true;
    for (size_t kind = 0; kind < game.kinds.size(); ++kind) {
      std::vector<uint32_t>& left = ranks_by_kind[kind];
      std::ranges::sort(left);
      // A recipient that is named twice is in two lists.
      while (!left.empty()) {
        std::vector<uint32_t> ranks;
        std::erase_if(left, [&](uint32_t rank) {
          return (ranks.empty() || ranks.back() != rank) && (ranks.push_back(rank), true);
        });
        if (!std::exchange(first, false)) out.flag(true);
        out.bits(kind, kind_bits(game));
        write_ranks(out, ranks);
      }
    }
    out.flag(false);
  }
  return any;
}

bool write_corrections(BitWriter& out, StateWriter& writer, const Game& game, const Region& region, RegionMask known) {
  bool any = false;
  size_t last_kind = 0;
  uint32_t next_rank = 0;
  for (const Outcome& outcome : region.evidence) {
    if ((outcome.witnesses & ~known) == 0) continue;
    const size_t kind = outcome.parcel.kind();
    if (std::exchange(last_kind, kind) != kind) next_rank = 0;
    any = out.flag(true);
    out.bits(kind, kind_bits(game));
    out.number(outcome.rank - std::exchange(next_rank, outcome.rank + 1), 3);
    writer.entity(kind, outcome.parcel.head(), outcome.parcel.notes, region.tables[kind].rows[outcome.rank]);
  }
  return any;
}

size_t read_kind(BitReader& in, const Game& game) {
  const auto kind = static_cast<size_t>(in.bits(kind_bits(game)));
  if (kind >= game.kinds.size()) in.fail("an entity is of no known kind");
  return in.ok() ? kind : 0;
}

}  // namespace

uint64_t checksum_of(const World& world, const RegionKey& key) {
  const Region* region = world.regions().find(key);
  if (region == nullptr || region->population() == 0) return 0;
  constexpr uint64_t values = (uint64_t{1} << checksum_bits) - 1;
  return 1 + hash_of(region->hash(world.game(), Sight::public_only), world.tick()) % values;
}

RegionMask mask_within(std::span<const RegionKey> known, const RegionKey& key) {
  RegionMask mask = 0;
  for (size_t side = 0; side < regions_around; ++side) {
    if (std::ranges::binary_search(known, key.beside(side))) mask |= mask_of(side);
  }
  return mask;
}

bool holds_ground(std::span<const RegionKey> known, ChunkKey chunk) {
  return mask_within(known, {.y = chunk.y, .x = chunk.x}) != 0;
}

SegmentBits write_segment(BitWriter& out, const World& world, const RegionKey& key, RegionMask known,
                          std::span<const Traveller* const> arrivals) {
  const Game& game = world.game();
  const Region* region = world.regions().find(key);
  const RankNames names(world, world.tick(), key, known);
  BitWriter segment;
  StateWriter writer(segment, game, world.tick(), public_coding(key, &names));
  bool any = region != nullptr && write_letters(segment, writer, game, *region, known);
  segment.flag(false);
  const size_t letters_end = segment.size_bits();
  any |= region != nullptr && write_corrections(segment, writer, game, *region, known);
  segment.flag(false);
  const size_t corrections_end = segment.size_bits();

  std::vector<const Parcel*> entered;
  for (const Traveller* traveller : arrivals) {
    if ((traveller->witness & ~known) != 0) entered.push_back(&traveller->parcel);
  }
  if (!any && entered.empty()) return {};
  if (segment.flag(!entered.empty())) writer.entities(entered);
  out.append(segment);
  return {letters_end, corrections_end - letters_end, segment.size_bits() - corrections_end};
}

Segment read_segment(BitReader& in, const World& replica, const RegionKey& key, const Segments& earlier) {
  const Game& game = replica.game();
  const Region* region = replica.regions().find(key);
  const RankNames names(replica, replica.tick() + 1, key, 0);
  StateReader reader(in, game, replica.tick() + 1, public_coding(key, &names));
  Segment segment;
  while (in.flag()) {
    Letter& letter = segment.letters.emplace_back(read_contents(in, reader, key, earlier));
    do {
      const size_t kind = read_kind(in, game);
      for (const uint64_t rank : read_ranks(in)) {
        if (const Head* row = row_at(region, kind, rank)) letter.to.push_back(row->id);
      }
    } while (in.flag());
  }
  size_t last_kind = 0;
  uint64_t next_rank = 0;
  while (in.flag()) {
    const size_t kind = read_kind(in, game);
    if (std::exchange(last_kind, kind) != kind) next_rank = 0;
    const uint64_t rank = next_rank + in.number(3);
    next_rank = rank + 1;
    if (const Head* row = row_at(region, kind, rank)) {
      segment.corrections.push_back({static_cast<uint32_t>(rank), 0, reader.entity(kind, *row)});
      segment.corrections.back().parcel.head().id = row->id;
      segment.corrections.back().parcel.head().owner = row->owner;
    } else {
      reader.entity(kind, blank_entity(game, kind).head());
    }
  }
  if (in.flag()) segment.arrivals = reader.entities(key);
  return segment;
}

}  // namespace myriad::protocol
