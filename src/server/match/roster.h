// Who is in a room, and where they sit. Seats are numbered from 1. A seat belongs to an account, and outlasts a
// connection.
#pragma once

#include <map>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "server/match/room_context.h"

namespace myriad {

struct RoomSeat {
  protocol::SeatSettings settings;
  Player player = 0;
  Player left_by = 0;  // During the match.
  Clock::Time seen_at{};

  bool is_open() const { return player == 0 && !settings.computer; }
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
  size_t people_seated() const;
  // The seats whose players are here, or have not been away for long. The computer plays the rest.
  std::vector<Player> seats_in_play() const;

  void set_seats(std::span<const protocol::SeatSettings> settings);
  // From the start, nobody can change seats, or take another than the one they left.
  void start_match() { started_ = true; }
  // From the end, the seats stay as they are.
  void end_match() { ended_ = true; }

  MaybeRefused check_add(const Session& session, bool watch) const;
  void add(Session& session, bool watch);
  // A player who leaves permanently gives up their seat, unless they have another connection here.
  void remove(const Session& session, bool permanently);
  MaybeRefused take_seat(const Session& session, const protocol::TakeSeat& request);
  // Before the match, opens the seats of players who have been away too long. False if there were none.
  bool free_abandoned_seats();

 private:
  // Whoever has played from one seat may have no other, or they could wreck it and go back.
  bool may_take(Player player, Player seat) const;
  // The first that the player may take, or zero.
  Player open_seat_for(Player player) const;
  MaybeRefused check_spectator(const Session& session) const;
  bool is_away(const RoomSeat& seat) const;
  void occupy(Player player, RoomSeat& seat);
  void vacate(Player player);

  const RoomContext& context_;
  std::map<net::Connection, Session*> members_;
  std::vector<RoomSeat> seats_;
  std::map<Player, Player> seats_left_;  // During the match, by account.
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace myriad
