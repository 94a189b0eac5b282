#include "protocol/lobby/lobby.h"

#include "protocol/session/messages.h"
#include "sim/query/region_lookup.h"

namespace myriad::protocol {
namespace {

template <class Record>
void describe_terms(Describe<Record>& record, std::string_view name) {
  record.name(name);
  record.field("title", &RoomSettings::title).at_most(most_title_bytes);
  record.field("listed", &RoomSettings::listed);
  record.field("map", &RoomSettings::map);
  record.field("seed", &RoomSettings::seed);
  record.field("victory", &RoomSettings::victory);
  record.field("lockstep", &RoomSettings::lockstep);
  record.field("seats", &Record::seats).at_most(most_seats);
}

template <class Record>
void describe_seat_plan(Describe<Record>& seat) {
  seat.field("team", &SeatSettings::team).range(0, most_seats);
  seat.field("computer", &SeatSettings::computer);
  seat.field("difficulty", &SeatSettings::difficulty);
}

template <class Record>
void describe_stage(Describe<Record>& room) {
  room.field("stage", &Record::stage).choices({"gathering", "playing", "over"});
}

}  // namespace

void PlayerName::describe(Describe<PlayerName>& named) {
  named.field("player", &PlayerName::player);
  named.field("name", &PlayerName::name);
}

void SeatSettings::describe(Describe<SeatSettings>& seat) { describe_seat_plan(seat); }

void CreateRoom::describe(Describe<CreateRoom>& request) { describe_terms(request, "create_room"); }

void SetRoom::describe(Describe<SetRoom>& request) { describe_terms(request, "set_room"); }

void JoinRoom::describe(Describe<JoinRoom>& request) {
  request.name("join_room");
  request.field("code", &JoinRoom::code).at_most(most_code_bytes).required();
  request.field("watch", &JoinRoom::watch);
}

void TakeSeat::describe(Describe<TakeSeat>& request) {
  request.name("take_seat");
  request.field("seat", &TakeSeat::seat).range(0, most_seats).required();
  request.field("team", &TakeSeat::team).range(0, most_seats);
}

void AllowWatching::describe(Describe<AllowWatching>& request) {
  request.name("allow_watching");
  request.field("allowed", &AllowWatching::allowed);
}

void WatchSeat::describe(Describe<WatchSeat>& request) {
  request.name("watch_seat");
  request.field("seat", &WatchSeat::seat).range(0, most_seats);
}

void Pause::describe(Describe<Pause>& request) {
  request.name("pause");
  request.field("paused", &Pause::paused);
}

void EnterWorld::describe(Describe<EnterWorld>& request) {
  request.name("enter_world");
  request.field("ticket", &EnterWorld::ticket);
}

void MatchProgress::describe(Describe<MatchProgress>& progress) {
  progress.name("progress");
  progress.field("tick", &MatchProgress::tick);
}

void DesyncDump::describe(Describe<DesyncDump>& dump) {
  dump.name("evidence");
  dump.field("tick", &DesyncDump::tick);
  dump.field("part", &DesyncDump::part).at_most(desync_dump_part_bytes);
  dump.field("last", &DesyncDump::last);
}

void RoomList::Room::describe(Describe<Room>& room) {
  room.field("code", &Room::code);
  room.field("title", &Room::title);
  describe_stage(room);
  room.field("map", &Room::map);
  room.field("victory", &Room::victory);
  room.field("seats", &Room::seats);
  room.field("open", &Room::open);
  room.field("yours", &Room::yours);
}

void RoomList::Replay::describe(Describe<Replay>& replay) {
  replay.field("name", &Replay::name);
  replay.field("title", &Replay::title);
  replay.field("players", &Replay::players);
  replay.field("ticks", &Replay::ticks);
  replay.field("ended_at", &Replay::ended_at);
}

void RoomList::describe(Describe<RoomList>& listing) {
  listing.name("lobby");
  listing.field("world", &RoomList::world);
  listing.field("maps", &RoomList::maps);
  listing.field("victories", &RoomList::victories);
  listing.field("difficulties", &RoomList::difficulties);
  listing.field("most_seats", &RoomList::most_seats);
  listing.field("rooms", &RoomList::rooms);
  listing.field("replays", &RoomList::replays);
}

void RoomState::Seat::describe(Describe<Seat>& seat) {
  describe_seat_plan(seat);
  seat.field("player", &Seat::player);
  seat.field("name", &Seat::name);
  seat.field("connected", &Seat::connected);
  seat.field("lagging", &Seat::lagging);
  seat.field("allows_watching", &Seat::allows_watching);
  seat.field("watchable", &Seat::watchable);
}

void RoomState::describe(Describe<RoomState>& room) {
  room.field("code", &RoomState::code);
  describe_terms(room, "room");
  describe_stage(room);
  room.field("host", &RoomState::host);
  room.field("paused_by", &RoomState::paused_by).range(0, most_seats);
  room.field("seat", &RoomState::seat).range(0, most_seats);
  room.field("spectators", &RoomState::spectators);
  room.field("delivery", &RoomState::delivery).choices({"views", "lockstep"});
  room.field("delay_seconds", &RoomState::delay_seconds);
  room.field("view", &RoomState::view).range(0, most_seats);
}

void SeatScore::Points::describe(Describe<Points>& points) {
  points.field("name", &Points::name);
  points.field("points", &Points::points);
}

void SeatScore::describe(Describe<SeatScore>& seat) {
  seat.field("name", &SeatScore::name);
  seat.field("team", &SeatScore::team);
  seat.field("fate", &SeatScore::fate).choices({"playing", "won", "lost"});
  seat.field("scores", &SeatScore::scores);
}

void FinalScore::describe(Describe<FinalScore>& score) {
  score.name("score");
  score.field("ending", &FinalScore::ending)
      .choices({"decided", "abandoned", "desync", "too_long", "stopped", "crashed"});
  score.field("tick", &FinalScore::tick);
  score.field("hash", &FinalScore::hash);
  score.field("replay", &FinalScore::replay);
  score.field("seats", &FinalScore::seats).at_most(most_seats);
}

void LeftRoom::describe(Describe<LeftRoom>& left) {
  left.name("left");
  left.field("reason", &LeftRoom::reason).at_most(most_text_bytes);
}

void Resynced::describe(Describe<Resynced>& resynced) {
  resynced.name("resynced");
  resynced.field("tick", &Resynced::tick);
}

std::vector<SeatScore> with_standings(std::vector<SeatScore> seats, const Survey& survey) {
  const Game& game = survey.world().game();
  for (Player player = 1; player <= seats.size() && game.standing != nullptr; ++player) {
    const Standing standing = game.standing(survey, player);
    SeatScore& seat = seats[player - 1];
    seat.fate = standing.fate;
    seat.scores.clear();
    for (const Score& score : standing.scores) seat.scores.push_back({std::string(score.name), score.points});
  }
  return seats;
}

std::string hash_digits(uint64_t hash) {
  std::string digits(16, '0');
  for (size_t place = digits.size(); place-- > 0; hash >>= 4U) digits[place] = "0123456789abcdef"[hash & 15U];
  return digits;
}

}  // namespace myriad::protocol
