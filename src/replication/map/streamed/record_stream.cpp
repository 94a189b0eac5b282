#include "replication/map/streamed/record_stream.h"

#include <algorithm>
#include <utility>

#include "protocol/stream/packet.h"
#include "sim/storage/sort_unique.h"

namespace myriad {

std::vector<Player> RecordStream::players_due(const TickNews& news) {
  std::vector<Player> due(vision_.new_owners().begin(), vision_.new_owners().end());
  if (party_.empty()) {
    for (const SeenEntity& entity : vision_.entities()) due.push_back(entity.owner);
  }
  if (!std::ranges::equal(party_, vision_.party())) {
    party_.assign(vision_.party().begin(), vision_.party().end());
    due.insert(due.end(), party_.begin(), party_.end());
  }
  due.insert(due.end(), news.publishers.begin(), news.publishers.end());
  std::erase_if(due, [&](Player player) {
    return !vision_.sees_an_entity_of(player) && std::ranges::count(party_, player) == 0;
  });
  sort_unique(due);
  return due;
}

bool RecordStream::write(BitWriter& out, const TickNews& news) {
  const Game& game = world_.game();
  bool any = false;
  for (const Player player : game.record_service ? players_due(news) : std::vector<Player>()) {
    const Type& type = *game.services[*game.record_service].type;
    const auto found = world_.records().find(player);
    const void* record = found != world_.records().end() ? found->second : type.blank;
    const uint64_t hash = hash_value(type, record);
    const auto [held, is_new] = hashes_.try_emplace(player);
    if (is_new) held->second = hash_value(type, type.blank);
    if (std::exchange(held->second, hash) == hash) continue;
    any = out.flag_about(about(protocol::Topic::records), true);
    out.number(player, 4);
    Coding coding;
    write_value(out, type, record, type.blank, coding);
  }
  out.flag_about(about(protocol::Topic::records), false);
  return any;
}

}  // namespace myriad
