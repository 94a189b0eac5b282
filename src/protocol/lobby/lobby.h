// The requests and replies of the lobby and its rooms. docs/authors/matches.md explains each.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "myriad/game.h"

namespace myriad::protocol {

inline constexpr size_t most_seats = 64;
inline constexpr size_t most_title_bytes = 128;
inline constexpr size_t most_code_bytes = 64;
inline constexpr size_t desync_dump_part_bytes = size_t{32} * 1024;
inline constexpr size_t most_desync_dump_bytes = 64 * desync_dump_part_bytes;

enum class MatchDelivery : uint8_t { views, lockstep };
enum class RoomStage : uint8_t { gathering, playing, over };
// `desync` is found only in older replays.
enum class MatchEnding : uint8_t { decided, abandoned, desync, too_long, stopped, crashed };

struct PlayerName {
  Id player = Id::none;
  std::string name;

  static void describe(Describe<PlayerName>& named);
};

struct SeatSettings {
  uint8_t team = 0;
  bool computer = false;
  std::string difficulty;  // Of the computer, whenever it plays this seat.

  static void describe(Describe<SeatSettings>& seat);
};

// What a room's host chooses, besides the seats.
struct RoomSettings {
  std::string title;
  bool listed = false;
  std::string map;    // Empty for generated land.
  uint64_t seed = 0;  // Zero leaves it to the server.
  std::string victory;
  bool lockstep = false;
};

struct RoomSetup : RoomSettings {
  std::vector<SeatSettings> seats;
};

struct ListRooms {
  static void describe(Describe<ListRooms>& request) { request.name("list_rooms"); }
};

struct CreateRoom : RoomSetup {
  static void describe(Describe<CreateRoom>& request);
};

struct SetRoom : RoomSetup {
  static void describe(Describe<SetRoom>& request);
};

struct JoinRoom {
  std::string code;
  bool watch = false;

  static void describe(Describe<JoinRoom>& request);
};

struct TakeSeat {
  uint8_t seat = 0;
  uint8_t team = 0;

  static void describe(Describe<TakeSeat>& request);
};

// For a seated player: whether spectators may have their side's view live.
struct AllowWatching {
  bool allowed = true;

  static void describe(Describe<AllowWatching>& request);
};

// For a spectator: the seat whose view to have live, or zero for everything after the delay.
struct WatchSeat {
  uint8_t seat = 0;

  static void describe(Describe<WatchSeat>& request);
};

struct StartMatch {
  static void describe(Describe<StartMatch>& request) { request.name("start_match"); }
};

struct Pause {
  bool paused = true;

  static void describe(Describe<Pause>& request);
};

struct LeaveRoom {
  static void describe(Describe<LeaveRoom>& request) { request.name("leave_room"); }
};

struct EnterWorld {
  std::string ticket;

  static void describe(Describe<EnterWorld>& request);
};

// The client has played the match up to this tick. Binary only, once a second, and not answered.
struct MatchProgress {
  Tick tick = 0;

  static void describe(Describe<MatchProgress>& progress);
};

// A part of the client's saved world, as of the first tick whose hash was not the server's. Binary only.
struct DesyncDump {
  Tick tick = 0;
  std::string part;
  bool last = false;

  static void describe(Describe<DesyncDump>& dump);
};

struct Done {
  static void describe(Describe<Done>& done) { done.name("done"); }
};

struct RoomList {
  struct Room {
    std::string code;
    std::string title;
    RoomStage stage = RoomStage::gathering;
    std::string map;
    std::string victory;
    uint8_t seats = 0;
    uint8_t open = 0;
    bool yours = false;

    static void describe(Describe<Room>& room);
  };
  struct Replay {
    std::string name;
    std::string title;
    std::vector<std::string> players;
    Tick ticks = 0;
    int64_t ended_at = 0;  // Seconds since 1970.

    static void describe(Describe<Replay>& replay);
  };

  bool world = false;
  std::vector<std::string> maps;
  std::vector<std::string> victories;
  std::vector<std::string> difficulties;
  uint8_t most_seats = 0;
  std::vector<Room> rooms;
  std::vector<Replay> replays;

  static void describe(Describe<RoomList>& listing);
};

struct RoomState : RoomSettings {
  struct Seat : SeatSettings {
    Id player = Id::none;
    std::string name;
    bool connected = false;
    bool lagging = false;
    bool allows_watching = false;
    bool watchable = false;  // Told only to spectators.

    static void describe(Describe<Seat>& seat);
  };

  std::string code;
  RoomStage stage = RoomStage::gathering;
  Id host = Id::none;
  uint8_t paused_by = 0;
  uint8_t seat = 0;  // The recipient's.
  std::vector<Seat> seats;
  std::vector<PlayerName> spectators;
  MatchDelivery delivery = MatchDelivery::views;
  uint32_t delay_seconds = 0;  // Of a spectator's view of everything.
  uint8_t view = 0;            // The seat whose view the recipient has live.

  static void describe(Describe<RoomState>& room);
};

struct SeatScore {
  struct Points {
    std::string name;
    int64_t points = 0;

    static void describe(Describe<Points>& points);
  };

  std::string name;
  uint8_t team = 0;
  Standing::Fate fate = Standing::Fate::playing;
  std::vector<Points> scores;

  static void describe(Describe<SeatScore>& seat);
};

struct FinalScore {
  MatchEnding ending = MatchEnding::stopped;
  Tick tick = 0;
  std::string hash;
  std::string replay;
  std::vector<SeatScore> seats;

  static void describe(Describe<FinalScore>& score);
};

struct LeftRoom {
  std::string reason;

  static void describe(Describe<LeftRoom>& left);
};

struct Resynced {
  Tick tick = 0;

  static void describe(Describe<Resynced>& resynced);
};

// These seats, with their fates and scores as of now.
std::vector<SeatScore> with_standings(std::vector<SeatScore> seats, const Survey& survey);
// Sixteen hexadecimal digits.
std::string hash_digits(uint64_t hash);

}  // namespace myriad::protocol
