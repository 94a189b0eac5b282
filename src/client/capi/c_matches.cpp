// The C interface's calls for matches and replays.
#include <nlohmann/json.hpp>
#include <set>

#include "client/capi/c_handle.h"
#include "client/replica/lockstep/replay_player.h"
#include "schema/json.h"

namespace myriad {
namespace {

// They belong to a moment that the replay has left.
void drop_replies(MyriadClient& client) {
  client.client.take_replies();
  client.replies.clear();
}

Json json_of_seats(const std::vector<protocol::SeatScore>& seats) {
  Json json = Json::array();
  for (const protocol::SeatScore& seat : seats) json.push_back(json_of(type_of<protocol::SeatScore>(), &seat));
  return json;
}

}  // namespace
}  // namespace myriad

bool MYRIAD_EXPORT(myriad_client_view)(MyriadClient* client, uint32_t player) {
  if (player > myriad::last_player) return false;
  if (client->client.replay() != nullptr) myriad::drop_replies(*client);
  return client->client.view(player);
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_standings)(MyriadClient* client) {
  using namespace myriad;
  const Replica* replica = client->client.replica();
  const auto scores = replica != nullptr ? replica->scores(client->client.room()) : std::nullopt;
  return client->lend(scores ? json_text(json_of_seats(*scores)) : "");
}

bool MYRIAD_EXPORT(myriad_replay_open)(MyriadClient* client, const char* bytes, size_t size) {
  using namespace myriad;
  auto recording = protocol::read_recording({bytes, size});
  auto player =
      recording ? ReplayPlayer::open(client->client.games(), std::move(*recording)) : Error{recording.error()};
  if (!player) {
    client->failure = player.error();
    return false;
  }
  drop_replies(*client);
  client->client.open_replay(std::move(*player));
  return true;
}

const MyriadBytes* MYRIAD_EXPORT(myriad_replay_info)(MyriadClient* client) {
  using namespace myriad;
  if (client->client.replay() == nullptr) return client->lend("");
  const ReplayPlayer& replay = *client->client.replay();
  const protocol::RecordingHeader& header = replay.recording().header;
  Json keyframes = Json::array();
  for (const protocol::Keyframe& keyframe : replay.recording().keyframes) keyframes.push_back(keyframe.tick);
  std::set<Player> owners;
  for (const RegionState* region : replay.world().regions().all()) {
    for (const OwnerCount& count : region->owners) owners.insert(count.owner);
  }
  owners.erase(0);
  const bool scored = !header.score.seats.empty();
  const std::string warning = replay.warning();
  return client->lend(json_text({{"title", header.title},
                                 {"firstTick", header.first_tick},
                                 {"lastTick", header.last_tick},
                                 {"position", replay.position()},
                                 {"keyframes", std::move(keyframes)},
                                 {"seats", json_of_seats(header.score.seats)},
                                 {"players", owners},
                                 {"score", scored ? json_of(type_of<protocol::FinalScore>(), &header.score) : Json()},
                                 {"rules", protocol::hash_digits(header.rules)},
                                 {"sameRules", replay.has_same_rules()},
                                 {"warning", warning.empty() ? "" : "This replay is not exact: " + warning + "."}}));
}

uint32_t MYRIAD_EXPORT(myriad_replay_advance)(MyriadClient* client, uint32_t elapsed_ms, uint32_t speed_percent) {
  return static_cast<uint32_t>(client->client.advance_replay(elapsed_ms, speed_percent));
}

void MYRIAD_EXPORT(myriad_replay_seek)(MyriadClient* client, double tick) {
  const myriad::ReplayPlayer* replay = client->client.replay();
  if (replay == nullptr) return;
  const auto last = static_cast<double>(replay->recording().header.last_tick);
  myriad::drop_replies(*client);
  client->client.seek_replay(tick > 0 ? static_cast<myriad::Tick>(std::min(tick, last)) : 0);
}
