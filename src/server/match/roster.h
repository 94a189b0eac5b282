// Who is in a room, where they sit, and whose view they may have. Seats are numbered from 1. A seat belongs to an
// account, and outlasts a connection. Once the match has started, it is that account's to the end.
#pragma once

#include <map>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "server/match/room_context.h"
#include "server/match/saved_room.h"
#include "server/match/seat_standing.h"

namespace myriad {

struct RoomSeat : SavedRoom::Seat {
  Clock::Time seen_at{};
  SeatStanding standing = {};

  bool is_open() const { return player == 0 && !computer; }
};

class Roster {
 public:
  explicit Roster(const RoomContext& context) : context_(context) {}

  // Pointers to the sessions, oldest connection first.
  auto members() const { return std::views::values(members_); }
  bool is_empty() const { return members_.empty(); }
  bool is_connected(Player player) const;

  const std::vector<RoomSeat>& seats() const { return seats_; }
  // Zero for a player who has none.
  Player seat_of(Player player) const;
  std::string name_in(Player seat) const;
  // Not counting those who have left.
  size_t people_seated() const;
  // The seats whose players are here, or have not been away for long. The computer plays the rest.
  std::vector<Player> seats_in_play() const;
  // Those that the player could have.
  std::vector<Player> open_seats_for(Player player) const;

  // Whether people could play against people in a game that hides something, so that views must be guarded.
  bool has_secrets() const;
  // On one team, or sharing sight.
  bool is_on_side_of(Player seat, Player other) const;
  // Whether a spectator may have the seat's view live: its side has people, and they all allow it.
  bool is_watchable(Player seat) const;
  // The seat whose view the player has live: their own, or a spectator's choice. Otherwise zero.
  Player view_of(Player player) const;

  void set_seats(std::span<const protocol::SeatSettings> settings);
  void start_match() { started_ = true; }
  // From the end, the seats stay as they are.
  void end_match() { ended_ = true; }
  void set_standings(std::span<const SeatStanding> standings);
  void count_pause(Player seat) { ++seats_[seat - 1].pauses; }

  MaybeRefused check_add(const Session& session, bool watch) const;
  void add(Session& session, bool watch);
  // Before the match, a player who leaves permanently gives up their seat, unless they have another connection here.
  void remove(const Session& session, bool permanently);
  MaybeRefused take_seat(const Session& session, const protocol::TakeSeat& request);
  // Before the match, opens the seats of players who have been away too long. False if there were none.
  bool free_abandoned_seats();

  MaybeRefused allow_watching(Player player, bool allowed);
  MaybeRefused watch(Player player, Player seat);
  // Takes the live view from each spectator whose side no longer allows it. False if there were none.
  bool revoke_views();

  void save_to(SavedRoom& saved) const;
  void restore(const SavedRoom& saved);

 private:
  // Of a seat that nobody has.
  MaybeRefused check_open_seat(Player player, Player seat) const;
  // The seat that a newcomer gets without asking, or zero.
  Player seat_on_arrival(Player player, bool watch) const;
  bool side_objects(Player seat) const;
  MaybeRefused check_spectator(const Session& session) const;
  void remember_spectator(Player player);
  bool is_away(const RoomSeat& seat) const;
  void occupy(Player player, RoomSeat& seat);
  void vacate(Player player);

  const RoomContext& context_;
  std::map<net::Connection, Session*> members_;
  std::vector<RoomSeat> seats_;
  std::map<Player, Player> spectators_;  // Present or not, by account, with the seat whose view each has live.
  bool forgot_spectators_ = false;       // During the match, so that any newcomer may have watched it.
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace myriad
