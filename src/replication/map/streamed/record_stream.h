// Keeps one client's published records: its player's, its allies', and an owner's for as long as an entity of theirs is
// in sight.
#pragma once

#include <unordered_map>
#include <vector>

#include "replication/map/interest/vision.h"
#include "replication/map/streamed/tick_news.h"
#include "schema/bits.h"

namespace myriad {

class RecordStream {
 public:
  RecordStream(const Simulation& world, const Vision& vision) : world_(world), vision_(vision) {}

  // Call on every tick. False if there was nothing to write but the end of the list.
  bool write(BitWriter& out, const TickNews& news);

 private:
  std::vector<Player> players_due(const TickNews& news);

  const Simulation& world_;
  const Vision& vision_;
  std::vector<Player> party_;
  std::unordered_map<Player, uint64_t> hashes_;  // Of those that were sent.
};

}  // namespace myriad
