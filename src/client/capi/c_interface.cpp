#include "client/capi/c_interface.h"

#include <nlohmann/json.hpp>

#include "client/capi/c_handle.h"
#include "client/capi/entity_layout.h"
#include "client/view/status.h"
#include "protocol/session/json_frames.h"
#include "schema/json.h"

MyriadClient* myriad::open_client(std::vector<const Game*> games) { return new MyriadClient{Client(std::move(games))}; }

void MYRIAD_EXPORT(myriad_client_close)(MyriadClient* client) { delete client; }

bool MYRIAD_EXPORT(myriad_client_receive)(MyriadClient* client, const char* frame, size_t size) {
  if (client->client.receive({frame, size})) return true;
  client->failure = client->client.failure();
  return false;
}

uint32_t MYRIAD_EXPORT(myriad_client_request)(MyriadClient* client, const char* json, size_t size) {
  using namespace myriad;
  const protocol::ParsedRequest parsed = protocol::read_json_request(client->client.game(), {json, size});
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

const MyriadBytes* MYRIAD_EXPORT(myriad_client_layout)(MyriadClient* client) {
  return client->lend(myriad::entity_layout_json());
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_entities)(MyriadClient* client) {
  myriad::Replica* replica = client->client.replica();
  if (replica == nullptr) return client->lend("");
  replica->fill(client->draw_list, client->client.viewer());
  return client->lend_array(client->draw_list.entities);
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_motions)(MyriadClient* client) {
  return client->client.replica() == nullptr ? client->lend("") : client->lend_array(client->draw_list.motions);
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_status)(MyriadClient* client) {
  return client->lend(client->client.replica() == nullptr ? "" : status_json(client->client, client->draw_list));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_settings)(MyriadClient* client) {
  const myriad::Simulation* world = client->client.world();
  return client->lend(world == nullptr ? "" : myriad::protocol::json_record(world->charter().settings));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_record)(MyriadClient* client, uint32_t player) {
  using namespace myriad;
  if (client->client.world() == nullptr || !client->client.world()->game().record_service) return client->lend("");
  const Simulation& world = *client->client.world();
  const Type& type = *world.game().services[*world.game().record_service].type;
  const auto record = world.records().find(player);
  return client->lend(json_text(json_of(type, record == world.records().end() ? type.blank : record->second)));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_chunk)(MyriadClient* client, int32_t x, int32_t y) {
  const myriad::Replica* replica = client->client.replica();
  const myriad::Chunk* chunk = replica != nullptr ? replica->ground({x, y}) : nullptr;
  return chunk == nullptr ? client->lend("") : client->lend(chunk->tiles.data(), sizeof chunk->tiles);
}
