#include "client/replica/map/map_state.h"

#include "schema/binary.h"

namespace myriad {

void MapState::read_record_into_world(BitReader& in) {
  const Game& game = world_.game();
  if (!game.record_service) return in.fail("a packet holds a record, but the game has none");
  const auto player = static_cast<Player>(in.number_up_to(last_player, 4));
  Coding coding;
  world_.put_record(player, read_record(in, *game.services[*game.record_service].type, coding).data());
}

}  // namespace myriad
