// The rooms, the limits on making them, and the clock of their matches.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "server/match/room.h"
#include "server/relay/room_directory.h"
#include "server/relay/shared_address_rate.h"

namespace myriad {

class Lobby {
 public:
  static constexpr size_t most_rooms_listed = 100;
  static constexpr size_t most_replays_listed = 50;

  Lobby(RoomContext context, const RoomDirectory& other_rooms, SharedRates& shared_rates);

  bool has_world() const { return context_.options.world; }
  // Null if none are kept.
  RecordingStore* replays() const { return context_.options.replays; }
  // With the rooms of a cluster's other gateways.
  protocol::RoomList list(Player asker) const;
  // These three are of this gateway's own.
  bool has_room(std::string_view code) const { return find(code) != nullptr; }
  size_t room_count() const { return rooms_.size(); }
  std::vector<RoomAdvert> adverts() const;

  // `create` and `join` take the session out of its present host, unless they refuse.
  MaybeRefused create(Session& session, const protocol::RoomSetup& setup);
  MaybeRefused check_join(const Session& session, const protocol::JoinRoom& request) const;
  MaybeRefused join(Session& session, const protocol::JoinRoom& request);
  MaybeRefused start(Room& room, Player asker);

  Clock::Time next_tick_at() const { return rooms_.empty() ? Clock::Time::max() : next_tick_at_; }
  // Steps every running match once, if it is time to.
  void run_due(Parallel& parallel);
  // Goes on with the journal's matches. Returns their latest commands, which clients may send again.
  std::vector<AppliedRequest> recover_matches();
  // See Room::stop.
  void stop_matches();

 private:
  // Null if there is none.
  Room* find(std::string_view code) const;
  Clock::Time period() const { return Clock::Time(std::chrono::seconds(1)) / context_.game.ticks_per_second; }
  std::string unused_code() const;
  size_t matches_playing() const;
  MaybeRefused check_address_limit(const std::string& address, bool only_playing) const;
  void list_replays(protocol::RoomList& listing, Player asker) const;

  RoomContext context_;
  CrashGuard guard_;
  const RoomDirectory& other_rooms_;
  SharedAddressRate starts_;  // By the address of the room's maker.
  std::map<std::string, std::unique_ptr<Room>> rooms_;
  Clock::Time next_tick_at_{};
};

}  // namespace myriad
