// The rooms, who is in which, and the clock of their matches. It only queues what is to be sent, so nothing that the
// gateway does with that can reach back into a call.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "net/address/address_limits.h"
#include "server/match/room.h"

namespace myriad {

class Lobby {
 public:
  static constexpr size_t most_rooms_listed = 100;
  static constexpr size_t most_replays_listed = 50;

  explicit Lobby(RoomContext context);

  bool has_world() const { return context_.options.world; }
  // Null for a connection that is in none.
  Room* room_of(net::Connection connection) const;
  protocol::RoomList list(Player asker) const;

  // Each of these two takes the visitor out of any other room.
  Objection create(const Visitor& visitor, const protocol::RoomSetup& plan);
  Objection join(const Visitor& visitor, const protocol::JoinRoom& request);
  Objection start(Room& room, Player asker);
  void leave(net::Connection connection, bool for_good);

  Clock::Time next_tick_at() const { return rooms_.empty() ? Clock::Time::max() : next_tick_at_; }
  // Steps every running match once, if it is time to.
  void run_due(Parallel& parallel);
  // For a server that is stopping.
  void end_matches();
  std::vector<OutgoingFrame> take_posts() { return std::exchange(context_.outbox, {}); }

 private:
  std::string unused_code() const;
  size_t matches_playing() const;
  Objection against_share(const std::string& address, bool only_playing) const;
  void list_replays(protocol::RoomList& listing, Player asker) const;
  void admit(const Visitor& visitor, Room& room, bool watch);

  RoomContext context_;
  net::AddressRates starts_;  // By the address of the room's maker.
  std::map<std::string, std::unique_ptr<Room>> rooms_;
  std::map<net::Connection, Room*> whereabouts_;
  Clock::Time next_tick_at_{};
};

}  // namespace myriad
