// What a tick changed outside its regions, gathered once for all streams.
#pragma once

#include <span>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

struct TickNews {
  bool has_new_settings = false;
  // Each of these is in ascending order.
  std::vector<Player> publishers;
  std::vector<ChunkKey> edited_chunks;
  bool any_chunk_may_be_edited = false;
  // From services to entities, by the services' player and then as they landed.
  std::vector<const FarMessage*> service_messages;

  bool has_edited(ChunkKey key) const {
    return any_chunk_may_be_edited || std::ranges::binary_search(edited_chunks, key);
  }
  std::span<const FarMessage* const> from_services_of(Player player) const {
    const auto found = std::ranges::equal_range(service_messages, player, {},
                                                [](const FarMessage* message) { return player_of(message->sender); });
    return {found.begin(), found.end()};
  }
};

}  // namespace myriad
