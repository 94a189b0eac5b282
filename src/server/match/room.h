// One room, from its gathering through its match to its score. A seat belongs to an account, and outlasts a connection.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/token_bucket.h"
#include "protocol/world/briefing_sender.h"
#include "server/match/match.h"
#include "server/match/room_context.h"

namespace myriad {

class Room {
 public:
  static constexpr uint32_t pauses_per_seat = 3;
  static constexpr std::chrono::seconds longest_pause{120};
  static constexpr Tick seconds_until_lagging = 3;
  static constexpr Tick most_seconds_behind = 15;
  static constexpr uint32_t most_desyncs = 3;
  static constexpr uint32_t order_bytes_per_second = 4096;
  static constexpr std::chrono::minutes time_to_linger{10};

  Room(RoomContext& context, std::string code, const Visitor& host);

  const std::string& code() const { return code_; }
  const std::string& address() const { return address_; }
  const std::string& site() const { return site_; }
  protocol::RoomStage stage() const { return stage_; }
  bool is_listed() const { return terms_.listed; }
  protocol::RoomList::Room summary(Player asker) const;
  // Zero for one who has none.
  Player seat_of(Player player) const;
  // Null before the start.
  const World* world() const { return match_ ? &match_->world() : nullptr; }
  std::vector<net::Connection> audience(Player speaker, bool only_allies) const;

  // room.cpp
  Objection plan(Player asker, const protocol::RoomSetup& plan);
  Objection against_joining(const Visitor& visitor, bool watch) const;
  void join(const Visitor& visitor, bool watch);
  Objection take_seat(const Visitor& visitor, const protocol::TakeSeat& request);
  // A player who leaves for good gives up their seat, unless they have another connection here.
  void leave(net::Connection connection, bool for_good);
  // Sees to what time brings. False once the room should close.
  bool tend();
  void close();

  // room_match.cpp
  Objection against_starting(Player asker) const;
  Objection start();
  Objection pause(Player player, bool paused);
  // An Accepted or a Refused.
  Value order(Player player, const Value& command);
  void hear(net::Connection connection, const protocol::MatchProgress& progress);
  // False if the connection must leave.
  bool hear(net::Connection connection, const protocol::DesyncDump& evidence);
  bool is_running() const { return stage_ == protocol::RoomStage::playing && paused_by_ == 0 && !members_.empty(); }
  // Touches nothing outside the match, so rooms may step at once. `publish` follows.
  void step();
  void publish();
  void end(protocol::MatchEnding ending);

 private:
  struct Seat {
    protocol::SeatSettings plan;
    Player player = 0;
    Player left_by = 0;  // During the match.
    Clock::Time seen_at{};
    uint32_t pauses = 0;
    TokenBucket order_bytes{order_bytes_per_second, Match::most_round_bytes};
  };
  struct Member {
    Player player = 0;
    bool json = false;
    std::string address;
    Tick sent = 0;
    Tick reached = 0;
    bool stalled = false;  // It is sent no rounds, and gets a snapshot once it has played those it has.
    bool lagging = false;
    std::string evidence;
    protocol::BriefingSender briefing_sender;
  };

  bool is_connected(Player player) const;
  static bool is_open(const Seat& seat) { return seat.player == 0 && !seat.plan.computer; }
  // Numbered from 1. Whoever has played from one seat may have no other, or they could wreck it and go back.
  bool may_take(Player player, Player seat) const;
  // The first that the player may take, or zero.
  Player open_seat_for(Player player) const;
  Objection against_watching(const std::string& address) const;
  bool is_away(const Seat& seat) const;
  size_t people_seated() const;
  std::vector<Player> people_playing() const;
  std::string name_of(const Seat& seat) const;
  void sit(Player player, Seat& seat);
  void stand(Player player);
  void announce();
  void tell(net::Connection connection, Value reply) { context_.outbox.push_back({connection, std::move(reply)}); }
  void catch_up(net::Connection connection, Member& member);
  void report_desync(Member& member, Tick tick);
  Tick ticks_in(Tick seconds) const { return seconds * static_cast<Tick>(context_.game.ticks_per_second); }

  RoomContext& context_;
  std::string code_;
  std::string address_;  // Its maker's, as is the site.
  std::string site_;
  Player host_;
  protocol::RoomSettings terms_;
  protocol::RoomStage stage_ = protocol::RoomStage::gathering;
  Clock::Time stage_began_at_;
  Clock::Time visited_at_;
  std::vector<Seat> seats_;
  std::map<net::Connection, Member> members_;

  std::unique_ptr<Match> match_;
  std::string round_;
  bool decided_ = false;
  Player paused_by_ = 0;
  Clock::Time paused_at_{};
  std::map<Player, Player> seats_left_;  // During the match, by account.
  std::map<Player, uint32_t> desyncs_;
  Value score_;
};

}  // namespace myriad
