#include "client/c_interface.h"

#include <deque>
#include <nlohmann/json.hpp>

#include "client/client.h"
#include "client/snapshot.h"
#include "protocol/json_frames.h"
#include "schema/json.h"

struct MyriadClient {
  myriad::Client client;
  myriad::Snapshot snapshot;
  std::deque<std::string> frames;
  std::deque<std::string> replies;
  std::string failure;
  std::string lent_text;
  MyriadBytes lent = {};

  const MyriadBytes* lend(const void* data, size_t size) {
    lent = {data, size};
    return &lent;
  }
  const MyriadBytes* lend(std::string text) {
    lent_text = std::move(text);
    return lend(lent_text.data(), lent_text.size());
  }
  const MyriadBytes* lend_first(std::deque<std::string>& queue) {
    if (queue.empty()) return lend("");
    lend(std::move(queue.front()));
    queue.pop_front();
    return &lent;
  }
};

MyriadClient* myriad::open_client(std::vector<const Game*> games) { return new MyriadClient{Client(std::move(games))}; }

void MYRIAD_EXPORT(myriad_client_close)(MyriadClient* client) { delete client; }

bool MYRIAD_EXPORT(myriad_client_receive)(MyriadClient* client, const char* frame, size_t size) {
  if (client->client.receive({frame, size})) return true;
  client->failure = client->client.failure();
  return false;
}

uint32_t MYRIAD_EXPORT(myriad_client_request)(MyriadClient* client, const char* json, size_t size) {
  using namespace myriad;
  const Replica* replica = client->client.replica();
  const protocol::ParsedRequest parsed =
      protocol::read_json_request(replica != nullptr ? &replica->world().game() : nullptr, {json, size});
  if (!parsed.error.empty()) {
    client->failure = parsed.error;
    return 0;
  }
  const auto* login = parsed.request.body.as<protocol::Login>();
  return static_cast<uint32_t>(login != nullptr ? client->client.log_in(*login)
                                                : client->client.request(parsed.request.body));
}

void MYRIAD_EXPORT(myriad_client_disconnect)(MyriadClient* client) {
  client->client.disconnect();
  client->frames.clear();
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_failure)(MyriadClient* client) { return client->lend(client->failure); }

const MyriadBytes* MYRIAD_EXPORT(myriad_client_next_frame)(MyriadClient* client) {
  for (std::string& frame : client->client.take_frames_to_send()) client->frames.push_back(std::move(frame));
  return client->lend_first(client->frames);
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_next_reply)(MyriadClient* client) {
  for (const auto& reply : client->client.take_replies())
    client->replies.push_back(myriad::protocol::json_reply(reply));
  return client->lend_first(client->replies);
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_entities)(MyriadClient* client) {
  const myriad::Replica* replica = client->client.replica();
  if (replica == nullptr) return client->lend("");
  const auto sightings = client->snapshot.take(*replica, client->client.player());
  return client->lend(sightings.data(), sightings.size_bytes());
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_status)(MyriadClient* client) {
  using namespace myriad;
  const Replica* replica = client->client.replica();
  if (replica == nullptr) return client->lend("");
  const World& world = replica->world();
  Json known = Json::array();
  for (const RegionKey& key : replica->shown()) known.push_back(Json::array({key.x, key.y}));
  return client->lend(json_text({{"game", world.game().name},
                                 {"ticksPerSecond", world.game().ticks_per_second},
                                 {"sightSteps", world.game().sight},
                                 {"seed", std::to_string(world.charter().seed)},
                                 {"width", world.terrain().width()},
                                 {"height", world.terrain().height()},
                                 {"groundRevision", replica->ground_revision()},
                                 {"player", client->client.player()},
                                 {"tick", world.tick()},
                                 {"checksums", client->client.totals().checksums},
                                 {"mismatches", client->client.totals().mismatches},
                                 {"known", std::move(known)},
                                 {"names", client->snapshot.names()}}));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_settings)(MyriadClient* client) {
  const myriad::Replica* replica = client->client.replica();
  return client->lend(replica == nullptr ? "" : myriad::protocol::json_record(replica->world().charter().settings));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_record)(MyriadClient* client, uint32_t player) {
  using namespace myriad;
  const Replica* replica = client->client.replica();
  if (replica == nullptr || !replica->world().game().record_service) return client->lend("");
  const World& world = replica->world();
  const Type& type = *world.game().services[*world.game().record_service].type;
  const auto record = world.records().find(player);
  return client->lend(json_text(json_of(type, record == world.records().end() ? type.blank : record->second)));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_chunk)(MyriadClient* client, int32_t x, int32_t y) {
  const myriad::Replica* replica = client->client.replica();
  if (replica == nullptr) return client->lend("");
  const auto& tiles = replica->ground({x, y}).tiles;
  return client->lend(tiles.data(), sizeof tiles);
}
