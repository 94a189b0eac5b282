#include "client/view/status.h"

#include <nlohmann/json.hpp>

namespace myriad {

uint64_t ground_revision_of(const Client& client) {
  return (client.epoch() << 32U) + client.replica()->ground_revision();
}

std::string status_json(const Client& client, const DrawList& list) {
  const Replica& replica = *client.replica();
  const Simulation& world = replica.world();
  const std::optional<uint64_t> hash = replica.hash();
  Json known = Json::array();
  for (const ChunkKey key : replica.chunks_to_draw(client.viewer())) known.push_back(Json::array({key.x, key.y}));
  Json status = {{"game", world.game().name},
                 {"mode", client.room() != nullptr ? "match" : "world"},
                 {"epoch", client.epoch()},
                 {"hash", hash ? protocol::hash_digits(*hash) : ""},
                 {"inputDelayTicks", client.input_delay_ticks()},
                 {"ticksPerSecond", world.game().ticks_per_second},
                 {"seed", std::to_string(world.charter().seed)},
                 {"groundRevision", ground_revision_of(client)},
                 {"player", client.viewer()},
                 {"tick", replica.tick()},
                 {"checksums", client.totals().checksums},
                 {"mismatches", client.totals().mismatches},
                 {"known", std::move(known)},
                 {"names", list.names.all()}};
  replica.add_to_status(status);
  return json_text(status);
}

}  // namespace myriad
