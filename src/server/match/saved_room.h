// What the journal keeps of a room whose match is running. A change here raises `match_journal_format_version`.
#pragma once

#include <string>
#include <vector>

#include "protocol/lobby/lobby.h"

namespace myriad {

inline constexpr size_t most_spectators_remembered = 1024;

struct SavedRoom : protocol::RoomSettings {
  struct Seat : protocol::SeatSettings {
    Player player = 0;
    bool left = false;  // On purpose, during the match. The computer plays the seat until they return.
    bool allows_watching = false;
    uint32_t pauses = 0;

    static void describe(Describe<Seat>& seat) {
      seat.field("team", &Seat::team);
      seat.field("computer", &Seat::computer);
      seat.field("difficulty", &Seat::difficulty);
      seat.field("player", &Seat::player);
      seat.field("left", &Seat::left);
      seat.field("allows_watching", &Seat::allows_watching);
      seat.field("pauses", &Seat::pauses);
    }
  };

  Player owner = 0;
  std::string address;
  std::vector<Seat> seats;
  std::vector<Player> spectators;
  bool forgot_spectators = false;

  static void describe(Describe<SavedRoom>& room) {
    room.field("title", &SavedRoom::title).at_most(protocol::most_title_bytes);
    room.field("listed", &SavedRoom::listed);
    room.field("map", &SavedRoom::map);
    room.field("seed", &SavedRoom::seed);
    room.field("victory", &SavedRoom::victory);
    room.field("lockstep", &SavedRoom::lockstep);
    room.field("owner", &SavedRoom::owner);
    room.field("address", &SavedRoom::address);
    room.field("seats", &SavedRoom::seats).at_most(protocol::most_seats);
    room.field("spectators", &SavedRoom::spectators).at_most(most_spectators_remembered);
    room.field("forgot_spectators", &SavedRoom::forgot_spectators);
  }
};

}  // namespace myriad
