#include "protocol/map/segment_messages.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "protocol/map/short_ids.h"

namespace myriad::protocol {
namespace {

enum ListPart : uint8_t { another_list, list_kind, list_length, own_list_length };

BitContext list_topic(ListPart part) { return subtopic(contexts::recipients, part); }

// The more there are, the closer together they tend to be.
BitContext gap_topic(size_t count, bool own) {
  return subtopic(contexts::gaps, 2 * std::bit_width(count) + (own ? 1 : 0));
}

// A player's services mostly write to that player's entities, which are far fewer to choose among.
Player patron_of(Id sender) { return is_service(sender) ? player_of(sender) : 0; }

// Ranks ascend strictly.
void write_ranks(BitWriter& out, const Rows& rows, std::vector<uint32_t> ranks, Player patron) {
  const bool own = out.flag(std::ranges::all_of(ranks, [&](uint32_t rank) { return rows[rank].owner == patron; }));
  if (own) {
    uint32_t counted_to = 0;
    uint32_t owned = 0;
    for (uint32_t& rank : ranks) {
      for (; counted_to < rank; ++counted_to) owned += rows[counted_to].owner == patron ? 1 : 0;
      rank = owned;
    }
  }
  out.about(list_topic(own ? own_list_length : list_length));
  out.number(ranks.size() - 1);
  uint32_t next = 0;
  for (const uint32_t rank : ranks) {
    out.about(gap_topic(ranks.size(), own));
    out.number(rank - std::exchange(next, rank + 1));
  }
}

void read_ranks(BitReader& in, const RegionState* region, size_t kind, FarMessage& far_message) {
  const bool own = in.flag();
  in.about(list_topic(own ? own_list_length : list_length));
  const size_t count = in.count(most_recipients) + 1;
  uint64_t next = 0;
  for (size_t nth = 0; nth < count && in.ok(); ++nth) {
    in.about(gap_topic(count, own));
    uint64_t to_pass = in.number();
    while (const Head* row = row_at(region, kind, next++)) {
      if ((own && row->owner != patron_of(far_message.sender)) || to_pass-- != 0) continue;
      far_message.to.push_back(row->id);
      break;
    }
  }
}

void write_recipients(BitWriter& out, const Game& game, const RegionState& region, Id sender,
                      std::vector<std::vector<uint32_t>> ranks_by_kind) {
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
      if (!std::exchange(first, false)) out.flag_about(list_topic(another_list), true);
      out.about(list_topic(list_kind));
      out.bits(kind, kind_bits(game));
      write_ranks(out, region.tables[kind].rows, std::move(ranks), patron_of(sender));
    }
  }
  out.flag_about(list_topic(another_list), false);
}

// A far message to a group that spans regions is spelt out in the first; the others say which neighbour has it, and
// which of that neighbour's far messages it is.
void write_contents(BitWriter& out, StateWriter& writer, const RegionState& region, RegionMask known,
                    const FarMessage& far_message) {
  out.about(contexts::copy);
  for (size_t side = 0; side < own_side; ++side) {
    if ((known & mask_of(side)) == 0 || region.around[side] == nullptr) continue;
    uint64_t before = 0;
    const FarMessage* last = nullptr;
    for (const IncomingMail& mail : region.around[side]->mail) {
      if (mail.far_message == &far_message) {
        out.flag(true);
        out.bits(side, 2);
        out.number(before);
        return;
      }
      if (std::exchange(last, mail.far_message) != mail.far_message && !mail.far_message->body.type().secret) ++before;
    }
  }
  out.flag(false);
  out.about(contexts::sender);
  writer.id(far_message.sender);
  out.about(contexts::contents);
  writer.body(far_message.body);
}

FarMessage read_contents(BitReader& in, StateReader& reader, const RegionKey& key, const Segments& earlier) {
  in.about(contexts::copy);
  if (!in.flag()) {
    in.about(contexts::sender);
    const Id sender = reader.id();
    in.about(contexts::contents);
    return {{.sender = sender, .body = reader.body()}};
  }
  const auto neighbour = earlier.find(key.beside(static_cast<size_t>(in.bits(2))));
  const uint64_t index = in.number();
  if (neighbour != earlier.end() && index < neighbour->second.far_messages.size())
    return {PendingMessage(neighbour->second.far_messages[static_cast<size_t>(index)])};
  in.fail("a letter is a copy of one that was not sent");
  return {};
}

}  // namespace

bool write_far_messages(BitWriter& out, StateWriter& writer, const Game& game, const RegionState* region,
                        RegionMask known) {
  bool any = false;
  const std::span<const IncomingMail> all =
      region != nullptr ? std::span(region->mail) : std::span<const IncomingMail>();
  for (auto mail = all.begin(); mail != all.end();) {
    const FarMessage& far_message = *mail->far_message;
    std::vector<std::vector<uint32_t>> ranks_by_kind(game.kinds.size());
    for (; mail != all.end() && mail->far_message == &far_message; ++mail) {
      if (const auto slot = region->slot_of(mail->to)) ranks_by_kind[slot->kind].push_back(slot->rank);
    }
    if (far_message.body.type().secret) continue;
    any = out.flag_about(contexts::next_far_message, true);
    write_contents(out, writer, *region, known, far_message);
    write_recipients(out, game, *region, far_message.sender, std::move(ranks_by_kind));
  }
  out.flag_about(contexts::next_far_message, false);
  return any;
}

std::vector<FarMessage> read_far_messages(BitReader& in, StateReader& reader, const Simulation& replica,
                                          const RegionKey& key, const Segments& earlier) {
  std::vector<FarMessage> far_messages;
  while (in.flag_about(contexts::next_far_message)) {
    FarMessage& far_message = far_messages.emplace_back(read_contents(in, reader, key, earlier));
    do {
      in.about(list_topic(list_kind));
      read_ranks(in, replica.regions().find(key), read_kind(in, replica.game()), far_message);
    } while (in.flag_about(list_topic(another_list)));
  }
  return far_messages;
}

}  // namespace myriad::protocol
