// The C interface's calls for matches and replays.
#include <nlohmann/json.hpp>
#include <set>

#include "client/capi/c_handle.h"
#include "protocol/session/json_frames.h"
#include "schema/json.h"

namespace myriad {
namespace {

constexpr uint64_t progress_per_tick = 100'000;
constexpr uint64_t most_ticks_at_once = 64;

void hand_out(MyriadClient& client, const std::vector<Value>& news) {
  for (const Value& body : news) client.replies.push_back(protocol::json_reply({0, body}));
}

void brief_afresh(MyriadClient& client) {
  client.replies.clear();
  hand_out(client, client.replay_briefing_sender.afresh(client.replay->world(), client.replay_viewer));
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
  if (!client->replay) return client->client.view(player);
  client->replay_viewer = player;
  myriad::brief_afresh(*client);
  return true;
}

const MyriadBytes* MYRIAD_EXPORT(myriad_client_standings)(MyriadClient* client) {
  using namespace myriad;
  if (!client->holds_whole_world()) return client->lend("");
  std::vector<protocol::SeatScore> seats;
  if (client->replay) {
    seats = client->replay->recording().header.score.seats;
  } else if (const protocol::RoomState* room = client->client.room()) {
    for (const auto& seat : room->seats) seats.push_back({seat.name, seat.team});
  }
  return client->lend(json_text(json_of_seats(protocol::with_standings(std::move(seats), Survey(*client->world())))));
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
  if (client->replay) client->earlier_replay_loads += client->replay->loads();
  client->replay = std::move(*player);
  client->replay_progress = 0;
  return myriad_client_view(client, 0);
}

const MyriadBytes* MYRIAD_EXPORT(myriad_replay_info)(MyriadClient* client) {
  using namespace myriad;
  if (!client->replay) return client->lend("");
  const ReplayPlayer& replay = *client->replay;
  const protocol::RecordingHeader& header = replay.recording().header;
  Json keyframes = Json::array();
  for (const protocol::Keyframe& keyframe : replay.recording().keyframes) keyframes.push_back(keyframe.tick);
  std::set<Player> owners;
  for (const Region* region : replay.world().regions().all()) {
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
  using namespace myriad;
  if (!client->replay) return 0;
  ReplayPlayer& replay = *client->replay;
  const uint64_t longest = most_ticks_at_once * progress_per_tick;
  client->replay_progress += std::min(uint64_t{elapsed_ms} * speed_percent, longest) *
                             static_cast<uint64_t>(replay.world().game().ticks_per_second);
  const uint64_t due = std::min(client->replay_progress / progress_per_tick, most_ticks_at_once);
  client->replay_progress %= progress_per_tick;
  uint32_t passed = 0;
  for (; passed < due && replay.step(); ++passed)
    hand_out(*client, client->replay_briefing_sender.after_tick(replay.world(), client->replay_viewer));
  return passed;
}

void MYRIAD_EXPORT(myriad_replay_seek)(MyriadClient* client, double tick) {
  if (!client->replay) return;
  const auto last = static_cast<double>(client->replay->recording().header.last_tick);
  client->replay->seek(tick > 0 ? static_cast<myriad::Tick>(std::min(tick, last)) : 0);
  // A jump forward is as much a break in the picture as a keyframe is.
  ++client->earlier_replay_loads;
  client->replay_progress = 0;
  myriad::brief_afresh(*client);
}
