#include "client/capi/c_interface.h"

#include <nlohmann/json.hpp>

#include "client/capi/c_handle.h"
#include "client/view/space_scene.h"
#include "protocol/session/json_frames.h"
#include "schema/json.h"

namespace myriad {
namespace {

Json known_regions(const MyriadClient& client) {
  Json known = Json::array();
  const auto add = [&](int32_t x, int32_t y) { known.push_back(Json::array({x, y})); };
  const Terrain& terrain = client.world()->terrain();
  const ChunkKey last = chunk_of_tile(terrain.width() - 1, terrain.height() - 1);
  if (!client.holds_whole_world()) {
    for (const RegionKey& key : client.client.replica()->shown()) add(key.x, key.y);
  } else if (int64_t{last.x + 1} * (last.y + 1) <= int64_t{protocol::most_known_regions}) {
    for (int32_t y = 0; y <= last.y; ++y) {
      for (int32_t x = 0; x <= last.x; ++x) add(x, y);
    }
    for (const Chart& chart : client.world()->atlas().charts) {
      for (const ChunkKey key : chunks_of(chart)) add(key.x, key.y);
    }
  } else {
    const Survey survey(*client.world());
    for (const Region* region : client.viewer() == 0 ? survey.regions() : survey.regions_held_by(client.viewer())) {
      if (known.size() < protocol::most_known_regions && !region->key.is_hold()) add(region->key.x, region->key.y);
    }
  }
  return known;
}

std::string status_in_space(const Client& client) {
  const SpaceReplica& space = *client.space();
  return json_text({{"game", space.game().name},
                    {"mode", "world"},
                    {"epoch", client.epoch()},
                    {"ticksPerSecond", space.game().ticks_per_second},
                    {"seed", std::to_string(space.charter().seed)},
                    {"player", client.viewer()},
                    {"tick", space.tick()},
                    {"checksums", client.totals().checksums},
                    {"mismatches", client.totals().mismatches},
                    {"known", Json::array()},
                    {"names", space.game().space->shapes(space.charter().settings.data())},
                    {"space", space_status(space)}});
}

}  // namespace
}  // namespace myriad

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

const MyriadBytes* MYRIAD_EXPORT(myriad_client_entities)(MyriadClient* client) {
  if (client->world() == nullptr) return client->lend("");
  if (myriad::SpaceReplica* space = client->client.space(); space != nullptr && !client->replay) {
    client->glimpses = glimpses_of(*space, client->viewer());
    return client->lend(client->glimpses.data(), client->glimpses.size() * sizeof(myriad::Glimpse));
  }
  const auto sightings = client->holds_whole_world()
                             ? client->snapshot.take(*client->world(), client->viewer())
                             : client->snapshot.take(*client->client.replica(), client->viewer());
  return client->lend(sightings.data(), sightings.size_bytes());
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_status)(MyriadClient* client) {
  using namespace myriad;
  if (client->world() == nullptr) return client->lend("");
  if (client->client.space() != nullptr && !client->replay) return client->lend(status_in_space(client->client));
  const World& world = *client->world();
  const bool whole = client->holds_whole_world();
  return client->lend(json_text(
      {{"game", world.game().name},
       {"mode", client->replay ? "replay"
                : whole        ? "match"
                               : "world"},
       {"epoch", client->epoch()},
       {"hash", whole ? protocol::hash_digits(Survey(world).hash()) : ""},
       {"inputDelayTicks", client->client.input_delay_ticks()},
       {"ticksPerSecond", world.game().ticks_per_second},
       {"sightSteps", world.game().sight},
       {"seed", std::to_string(world.charter().seed)},
       {"width", world.terrain().width()},
       {"height", world.terrain().height()},
       {"groundRevision",
        (client->epoch() << 32U) + (whole ? world.terrain().revision() : client->client.replica()->ground_revision())},
       {"player", client->viewer()},
       {"tick", world.tick()},
       {"checksums", client->client.totals().checksums},
       {"mismatches", client->client.totals().mismatches},
       {"known", known_regions(*client)},
       {"names", client->snapshot.names()}}));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_settings)(MyriadClient* client) {
  const myriad::World* world = client->world();
  return client->lend(world == nullptr ? "" : myriad::protocol::json_record(world->charter().settings));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_record)(MyriadClient* client, uint32_t player) {
  using namespace myriad;
  if (client->world() == nullptr || !client->world()->game().record_service) return client->lend("");
  const World& world = *client->world();
  const Type& type = *world.game().services[*world.game().record_service].type;
  const auto record = world.records().find(player);
  return client->lend(json_text(json_of(type, record == world.records().end() ? type.blank : record->second)));
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_chunk)(MyriadClient* client, int32_t x, int32_t y) {
  if (client->world() == nullptr) return client->lend("");
  const auto& tiles = (client->holds_whole_world() ? client->world()->terrain().chunk({x, y})
                                                   : client->client.replica()->ground({x, y}))
                          .tiles;
  return client->lend(tiles.data(), sizeof tiles);
}
