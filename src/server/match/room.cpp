// Who is in a room, and where they sit.
#include "server/match/room.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "net/address/address_limits.h"
#include "server/accounts/names.h"
#include "server/accounts/secrets.h"

namespace myriad {

using protocol::RoomStage;

Room::Room(RoomContext& context, std::string code, const Visitor& host)
    : context_(context),
      code_(std::move(code)),
      address_(host.address),
      site_(net::site_of(host.address)),
      host_(host.player),
      stage_began_at_(context.clock.now()),
      visited_at_(context.clock.now()) {}

Player Room::seat_of(Player player) const {
  const auto seat = std::ranges::find(seats_, player, &Seat::player);
  return seat == seats_.end() ? 0 : static_cast<Player>(seat - seats_.begin() + 1);
}

bool Room::is_connected(Player player) const {
  return std::ranges::any_of(members_, [&](const auto& entry) { return entry.second.player == player; });
}

bool Room::may_take(Player player, Player seat) const {
  const auto left = seats_left_.find(player);
  return left == seats_left_.end() || left->second == seat;
}

Player Room::open_seat_for(Player player) const {
  for (Player seat = 1; stage_ != RoomStage::over && seat <= seats_.size(); ++seat) {
    if (is_open(seats_[seat - 1]) && may_take(player, seat)) return seat;
  }
  return 0;
}

bool Room::is_away(const Seat& seat) const {
  return seat.player != 0 && !is_connected(seat.player) &&
         context_.clock.now() - seat.seen_at > std::chrono::seconds(context_.options.limits.seconds_away);
}

size_t Room::people_seated() const {
  return seats_.size() - static_cast<size_t>(std::ranges::count(seats_, Player{0}, &Seat::player));
}

std::string Room::name_of(const Seat& seat) const {
  if (seat.player != 0) return context_.registry.title_of(seat.player);
  if (seat.left_by != 0) return context_.registry.title_of(seat.left_by);
  return seat.plan.computer || match_ ? fmt::format("Computer {}", &seat - seats_.data() + 1) : "";
}

protocol::RoomList::Room Room::summary(Player asker) const {
  return {code_,
          terms_.title,
          stage_,
          terms_.map,
          terms_.victory,
          static_cast<uint8_t>(seats_.size()),
          static_cast<uint8_t>(std::ranges::count_if(seats_, is_open)),
          seat_of(asker) != 0};
}

std::vector<net::Connection> Room::audience(Player speaker, bool only_allies) const {
  const Player own = seat_of(speaker);
  const std::vector<Player> party = match_ ? Survey(*world()).sharing_sight_with(own) : std::vector{own};
  const auto is_ally = [&](Player seat) {
    if (seat == 0 || own == 0) return seat == own;
    const uint8_t team = seats_[own - 1].plan.team;
    return (team != 0 && seats_[seat - 1].plan.team == team) || std::ranges::count(party, seat) != 0;
  };
  std::vector<net::Connection> connections;
  for (const auto& [connection, member] : members_) {
    if (!only_allies || is_ally(seat_of(member.player))) connections.push_back(connection);
  }
  return connections;
}

Objection Room::plan(Player asker, const protocol::RoomSetup& plan) {
  const Game& game = context_.game;
  if (asker != host_) return objection("only the host may change the room");
  if (stage_ != RoomStage::gathering) return objection("the match has started");
  if (!is_plain_line(plan.title)) return objection("title: it must be one line of printable UTF-8");
  if (context_.registry.find(asker)->muted && !plan.title.empty() && plan.title != terms_.title)
    return objection("title: the operator has muted you");
  if (!plan.map.empty() && !context_.options.maps.contains(plan.map))
    return objection(fmt::format("map: this server offers no map {}", excerpt(plan.map)));
  if (!plan.victory.empty() && std::ranges::count(game.victories, plan.victory) == 0) {
    return objection(
        fmt::format("victory: found {}, expected one of {}", excerpt(plan.victory), fmt::join(game.victories, ", ")));
  }
  for (const protocol::SeatSettings& seat : plan.seats) {
    if (seat.difficulty.empty() || std::ranges::count(game.difficulties, seat.difficulty) != 0) continue;
    return objection(fmt::format("difficulty: found {}, expected one of {}", excerpt(seat.difficulty),
                                 fmt::join(game.difficulties, ", ")));
  }
  const size_t seats = plan.seats.empty() ? 2 : plan.seats.size();
  if (seats > game.most_match_seats)
    return objection(fmt::format("seats: found {}, but the limit is {}", seats, game.most_match_seats));

  terms_ = static_cast<const protocol::RoomSettings&>(plan);
  if (trimmed(terms_.title).empty()) terms_.title = context_.registry.title_of(host_) + "'s room";
  if (terms_.victory.empty() && !game.victories.empty()) terms_.victory = game.victories.front();
  if (terms_.seed == 0) terms_.seed = context_.options.seed;
  if (terms_.seed == 0) terms_.seed = 1 + hash_text(random_secret(8)) % 999'999;
  seats_.resize(seats);
  for (size_t nth = 0; nth < seats; ++nth) {
    seats_[nth].plan = plan.seats.empty() ? protocol::SeatSettings() : plan.seats[nth];
    if (seats_[nth].plan.computer) seats_[nth].player = 0;
  }
  announce();
  return {};
}

Objection Room::against_joining(const Visitor& visitor, bool watch) const {
  if (const auto count = desyncs_.find(visitor.player); count != desyncs_.end() && count->second >= most_desyncs)
    return objection("your copy of this match has differed too often");
  if (seat_of(visitor.player) != 0 || (!watch && open_seat_for(visitor.player) != 0)) return {};
  return against_watching(visitor.address);
}

Objection Room::against_watching(const std::string& address) const {
  const uint32_t most = context_.options.limits.spectators;
  net::AddressCounts by_address((most + 1) / 2, most);
  size_t watching = 0;
  for (const auto& [connection, member] : members_) {
    if (seat_of(member.player) != 0) continue;
    ++watching;
    by_address.add(member.address);
  }
  if (watching >= most) return objection_for_now(fmt::format("the room is full: the limit is {} spectators", most));
  if (const auto limit = by_address.limit_met(address))
    return objection_for_now(fmt::format("too many are watching from your address: the limit is {}", limit->most));
  return {};
}

void Room::join(const Visitor& visitor, bool watch) {
  Member& member =
      members_[visitor.connection] = {.player = visitor.player, .json = visitor.json, .address = visitor.address};
  if (const Player open = open_seat_for(visitor.player); open != 0 && !watch && seat_of(visitor.player) == 0)
    sit(visitor.player, seats_[open - 1]);
  announce();
  if (match_) catch_up(visitor.connection, member);
  if (score_) tell(visitor.connection, score_);
}

void Room::sit(Player player, Seat& seat) {
  stand(player);
  seat.player = player;
  seat.seen_at = context_.clock.now();
}

void Room::stand(Player player) {
  const Player number = seat_of(player);
  if (number == 0 || stage_ == RoomStage::over) return;
  Seat& seat = seats_[number - 1];
  if (match_) {
    seat.left_by = player;
    seats_left_[player] = number;
  }
  seat.player = 0;
  if (paused_by_ == number) paused_by_ = 0;
}

Objection Room::take_seat(const Visitor& visitor, const protocol::TakeSeat& request) {
  const Player player = visitor.player;
  if (stage_ == RoomStage::over) return objection("the match is over");
  if (match_ && seat_of(player) != 0) return objection("seats cannot be changed during a match");
  if (request.seat > seats_.size())
    return objection(fmt::format("seat: found {}, but the room has {}", request.seat, seats_.size()));
  if (request.seat == 0) {
    if (Objection refused = seat_of(player) != 0 ? against_watching(visitor.address) : Objection()) return refused;
    stand(player);
  } else {
    Seat& seat = seats_[request.seat - 1U];
    if (!is_open(seat) && seat.player != player) return objection(fmt::format("seat {} is taken", request.seat));
    if (!may_take(player, request.seat))
      return objection(
          fmt::format("you have played seat {} in this match, and can take no other", seats_left_.at(player)));
    sit(player, seat);
    if (!match_) seat.plan.team = request.team;
  }
  announce();
  return {};
}

void Room::leave(net::Connection connection, bool for_good) {
  const Player player = members_.extract(connection).mapped().player;
  visited_at_ = context_.clock.now();
  if (const Player seat = seat_of(player); seat != 0) seats_[seat - 1].seen_at = visited_at_;
  if (for_good && !is_connected(player)) stand(player);
  announce();
}

bool Room::tend() {
  const MatchLimits& limits = context_.options.limits;
  const Clock::Time now = context_.clock.now();
  if (stage_ == RoomStage::over) return !members_.empty() && now - stage_began_at_ < time_to_linger;
  if (members_.empty() && (people_seated() == 0 || now - visited_at_ > std::chrono::seconds(limits.seconds_away))) {
    end(protocol::MatchEnding::abandoned);
    return false;
  }
  if (now - stage_began_at_ > std::chrono::minutes(limits.minutes)) {
    end(protocol::MatchEnding::too_long);
    return match_ != nullptr;
  }
  bool changed = false;
  for (Seat& seat : seats_) {
    if (match_ || !is_away(seat)) continue;
    seat.player = 0;
    changed = true;
  }
  if (!members_.empty() && !is_connected(host_) && seat_of(host_) == 0) {
    host_ = members_.begin()->second.player;
    changed = true;
  }
  if (paused_by_ != 0 && people_seated() > 1 && now - paused_at_ > longest_pause) {
    paused_by_ = 0;
    changed = true;
  }
  if (changed) announce();
  return true;
}

void Room::close() {
  for (const auto& [connection, member] : members_)
    tell(connection, Value::of(protocol::LeftRoom{"the room has closed"}));
  members_.clear();
}

void Room::announce() {
  protocol::RoomState state = {terms_, code_, stage_, Id{host_}, static_cast<uint8_t>(paused_by_)};
  for (const Seat& seat : seats_) state.seats.push_back({seat.plan, Id{seat.player}, name_of(seat)});
  for (const auto& [connection, member] : members_) {
    if (const Player seat = seat_of(member.player); seat != 0) {
      state.seats[seat - 1].connected = true;
      state.seats[seat - 1].lagging |= member.lagging;
    } else if (std::ranges::count(state.spectators, Id{member.player}, &protocol::PlayerName::player) == 0) {
      state.spectators.push_back({Id{member.player}, context_.registry.title_of(member.player)});
    }
  }
  for (const auto& [connection, member] : members_) {
    state.seat = static_cast<uint8_t>(seat_of(member.player));
    tell(connection, Value::of(state));
  }
}

}  // namespace myriad
