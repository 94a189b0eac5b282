#include "server/match/roster.h"

#include <fmt/core.h>

#include <algorithm>

#include "net/address/address_limits.h"

namespace myriad {

bool Roster::is_connected(Player player) const {
  return std::ranges::any_of(members(), [&](const Session* member) { return member->player == player; });
}

Player Roster::seat_of(Player player) const {
  const auto seat = std::ranges::find(seats_, player, &RoomSeat::player);
  return seat == seats_.end() ? 0 : static_cast<Player>(seat - seats_.begin() + 1);
}

std::string Roster::name_in(Player seat) const {
  const RoomSeat& state = seats_[seat - 1];
  if (state.player != 0) return context_.registry.display_name(state.player);
  if (state.left_by != 0) return context_.registry.display_name(state.left_by);
  return state.settings.computer || started_ ? fmt::format("Computer {}", seat) : "";
}

size_t Roster::people_seated() const {
  return seats_.size() - static_cast<size_t>(std::ranges::count(seats_, Player{0}, &RoomSeat::player));
}

std::vector<Player> Roster::seats_in_play() const {
  std::vector<Player> in_play;
  for (Player seat = 1; seat <= seats_.size(); ++seat) {
    if (seats_[seat - 1].player != 0 && !is_away(seats_[seat - 1])) in_play.push_back(seat);
  }
  return in_play;
}

void Roster::set_seats(std::span<const protocol::SeatSettings> settings) {
  seats_.resize(settings.size());
  for (size_t nth = 0; nth < settings.size(); ++nth) {
    seats_[nth].settings = settings[nth];
    if (settings[nth].computer) seats_[nth].player = 0;
  }
}

MaybeRefused Roster::check_add(const Session& session, bool watch) const {
  if (seat_of(session.player) != 0 || (!watch && open_seat_for(session.player) != 0)) return {};
  return check_spectator(session);
}

void Roster::add(Session& session, bool watch) {
  members_[session.connection] = &session;
  if (const Player open = open_seat_for(session.player); open != 0 && !watch && seat_of(session.player) == 0)
    occupy(session.player, seats_[open - 1]);
}

void Roster::remove(const Session& session, bool permanently) {
  members_.erase(session.connection);
  if (const Player seat = seat_of(session.player); seat != 0) seats_[seat - 1].seen_at = context_.clock.now();
  if (permanently && !is_connected(session.player)) vacate(session.player);
}

MaybeRefused Roster::take_seat(const Session& session, const protocol::TakeSeat& request) {
  const Player player = session.player;
  if (ended_) return permanent_refusal("the match is over");
  if (started_ && seat_of(player) != 0) return permanent_refusal("seats cannot be changed during a match");
  if (request.seat > seats_.size())
    return permanent_refusal(fmt::format("seat: found {}, but the room has {}", request.seat, seats_.size()));
  if (request.seat == 0) {
    if (MaybeRefused refused = seat_of(player) != 0 ? check_spectator(session) : MaybeRefused()) return refused;
    vacate(player);
    return {};
  }
  RoomSeat& seat = seats_[request.seat - 1U];
  if (!seat.is_open() && seat.player != player) return permanent_refusal(fmt::format("seat {} is taken", request.seat));
  if (!may_take(player, request.seat)) {
    return permanent_refusal(
        fmt::format("you have played seat {} in this match, and can take no other", seats_left_.at(player)));
  }
  occupy(player, seat);
  if (!started_) seat.settings.team = request.team;
  return {};
}

bool Roster::free_abandoned_seats() {
  bool freed = false;
  for (RoomSeat& seat : seats_) {
    if (started_ || !is_away(seat)) continue;
    seat.player = 0;
    freed = true;
  }
  return freed;
}

bool Roster::may_take(Player player, Player seat) const {
  const auto left = seats_left_.find(player);
  return left == seats_left_.end() || left->second == seat;
}

Player Roster::open_seat_for(Player player) const {
  for (Player seat = 1; !ended_ && seat <= seats_.size(); ++seat) {
    if (seats_[seat - 1].is_open() && may_take(player, seat)) return seat;
  }
  return 0;
}

MaybeRefused Roster::check_spectator(const Session& session) const {
  const uint32_t most = context_.options.limits.spectators;
  net::AddressCounts by_address((most + 1) / 2, most);
  size_t watching = 0;
  for (const Session* member : members()) {
    if (seat_of(member->player) != 0) continue;
    ++watching;
    by_address.add(member->remote.limited_address());
  }
  if (watching >= most) return temporary_refusal(fmt::format("the room is full: the limit is {} spectators", most));
  if (const auto limit = by_address.limit_met(session.remote.limited_address()))
    return temporary_refusal(fmt::format("too many are watching from your address: the limit is {}", limit->most));
  return {};
}

bool Roster::is_away(const RoomSeat& seat) const {
  return seat.player != 0 && !is_connected(seat.player) &&
         context_.clock.now() - seat.seen_at > std::chrono::seconds(context_.options.limits.seconds_away);
}

void Roster::occupy(Player player, RoomSeat& seat) {
  vacate(player);
  seat.player = player;
  seat.seen_at = context_.clock.now();
}

void Roster::vacate(Player player) {
  const Player number = seat_of(player);
  if (number == 0 || ended_) return;
  RoomSeat& seat = seats_[number - 1];
  if (started_) {
    seat.left_by = player;
    seats_left_[player] = number;
  }
  seat.player = 0;
}

}  // namespace myriad
