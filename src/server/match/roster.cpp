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
  return state.computer || started_ ? fmt::format("Computer {}", seat) : "";
}

size_t Roster::people_seated() const {
  return static_cast<size_t>(
      std::ranges::count_if(seats_, [](const RoomSeat& seat) { return seat.player != 0 && !seat.left; }));
}

std::vector<Player> Roster::seats_in_play() const {
  std::vector<Player> in_play;
  for (Player number = 1; number <= seats_.size(); ++number) {
    const RoomSeat& seat = seats_[number - 1];
    if (seat.player != 0 && !seat.left && !is_away(seat)) in_play.push_back(number);
  }
  return in_play;
}

std::vector<Player> Roster::open_seats_for(Player player) const {
  std::vector<Player> open;
  for (Player seat = 1; !ended_ && seat <= seats_.size(); ++seat) {
    if (seats_[seat - 1].is_open() && !check_open_seat(player, seat)) open.push_back(seat);
  }
  return open;
}

bool Roster::has_secrets() const {
  return !context_.game.hides_nothing && std::ranges::count(seats_, false, &RoomSeat::computer) > 1;
}

bool Roster::is_on_side_of(Player seat, Player other) const {
  const RoomSeat& own = seats_[seat - 1];
  return seat == other || (own.team != 0 && seats_[other - 1].team == own.team) ||
         std::ranges::count(own.standing.sharing_sight, other) != 0;
}

bool Roster::side_objects(Player seat) const {
  for (Player other = 1; other <= seats_.size(); ++other) {
    if (seats_[other - 1].player != 0 && !seats_[other - 1].allows_watching && is_on_side_of(seat, other)) return true;
  }
  return false;
}

bool Roster::is_watchable(Player seat) const {
  if (!has_secrets()) return true;
  // What a side of computers sees would give its opponents away, and nobody there can agree to it.
  for (Player other = 1; other <= seats_.size(); ++other) {
    if (seats_[other - 1].player != 0 && is_on_side_of(seat, other)) return !side_objects(seat);
  }
  return false;
}

Player Roster::view_of(Player player) const {
  const auto spectator = spectators_.find(player);
  return spectator != spectators_.end() ? spectator->second : seat_of(player);
}

void Roster::set_seats(std::span<const protocol::SeatSettings> settings) {
  seats_.resize(settings.size());
  for (size_t nth = 0; nth < settings.size(); ++nth) {
    static_cast<protocol::SeatSettings&>(seats_[nth]) = settings[nth];
    if (settings[nth].computer) vacate(seats_[nth].player);
  }
  for (const Session* member : members()) {
    if (seat_of(member->player) == 0) remember_spectator(member->player);
  }
}

void Roster::set_standings(std::span<const SeatStanding> standings) {
  for (size_t nth = 0; nth < standings.size(); ++nth) seats_[nth].standing = standings[nth];
}

Player Roster::seat_on_arrival(Player player, bool watch) const {
  if (const Player own = seat_of(player); own != 0 || watch || spectators_.contains(player)) return own;
  const std::vector<Player> open = open_seats_for(player);
  return open.empty() ? 0 : open.front();
}

MaybeRefused Roster::check_add(const Session& session, bool watch) const {
  return seat_on_arrival(session.player, watch) != 0 ? MaybeRefused() : check_spectator(session);
}

void Roster::add(Session& session, bool watch) {
  members_[session.connection] = &session;
  if (const Player seat = seat_on_arrival(session.player, watch); seat != 0) {
    occupy(session.player, seats_[seat - 1]);
  } else {
    remember_spectator(session.player);
  }
}

void Roster::remove(const Session& session, bool permanently) {
  members_.erase(session.connection);
  const Player seat = seat_of(session.player);
  if (seat != 0) seats_[seat - 1].seen_at = context_.clock.now();
  if (!permanently || is_connected(session.player)) return;
  if (!started_) vacate(session.player);
  if (started_ && seat != 0) seats_[seat - 1].left = true;
  if (!started_ || !has_secrets()) spectators_.erase(session.player);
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
    remember_spectator(player);
    return {};
  }
  RoomSeat& seat = seats_[request.seat - 1U];
  if (!seat.is_open() && seat.player != player) return permanent_refusal(fmt::format("seat {} is taken", request.seat));
  if (MaybeRefused refused = check_open_seat(player, request.seat)) return refused;
  occupy(player, seat);
  if (!started_) seat.team = request.team;
  return {};
}

MaybeRefused Roster::check_open_seat(Player player, Player seat) const {
  if (!started_) return {};
  if (has_secrets() && (spectators_.contains(player) || forgot_spectators_))
    return permanent_refusal("whoever has watched this match cannot play in it");
  // Or an opponent could sit down there from a second window, and see what that side sees.
  if (has_secrets() && side_objects(seat))
    return permanent_refusal(fmt::format("the side of seat {} does not allow watching or joining", seat));
  if (!seats_[seat - 1].standing.playing) return permanent_refusal(fmt::format("seat {} is out of the match", seat));
  return {};
}

bool Roster::free_abandoned_seats() {
  bool freed = false;
  for (const RoomSeat& seat : seats_) {
    if (started_ || !is_away(seat)) continue;
    vacate(seat.player);
    freed = true;
  }
  return freed;
}

MaybeRefused Roster::allow_watching(Player player, bool allowed) {
  const Player seat = seat_of(player);
  if (seat == 0) return permanent_refusal("a spectator has no side");
  seats_[seat - 1].allows_watching = allowed;
  return {};
}

MaybeRefused Roster::watch(Player player, Player seat) {
  if (seat_of(player) != 0) return permanent_refusal("a player sees only their own side");
  if (!started_ || ended_) return permanent_refusal("no match is being played");
  if (seat > seats_.size())
    return permanent_refusal(fmt::format("seat: found {}, but the room has {}", seat, seats_.size()));
  if (seat != 0 && !is_watchable(seat))
    return permanent_refusal(fmt::format("the side of seat {} does not allow watching", seat));
  spectators_[player] = seat;
  return {};
}

bool Roster::revoke_views() {
  bool revoked = false;
  for (auto& [player, seat] : spectators_) {
    if (seat == 0 || (!ended_ && is_watchable(seat))) continue;
    seat = 0;
    revoked = true;
  }
  return revoked;
}

void Roster::save_to(SavedRoom& saved) const {
  saved.seats.assign(seats_.begin(), seats_.end());
  for (const auto& [player, seat] : spectators_) saved.spectators.push_back(player);
  saved.forgot_spectators = forgot_spectators_;
}

void Roster::restore(const SavedRoom& saved) {
  for (const SavedRoom::Seat& seat : saved.seats) {
    seats_.push_back({seat, context_.clock.now()});
    // The accounts may have been restored from a backup, and would then give this number to someone else.
    if (context_.registry.find(seat.player) == nullptr) vacate(seat.player);
  }
  for (const Player player : saved.spectators) spectators_[player] = 0;
  forgot_spectators_ = saved.forgot_spectators;
}

void Roster::remember_spectator(Player player) {
  spectators_.try_emplace(player, 0);
  if (spectators_.size() <= most_spectators_remembered) return;
  std::erase_if(spectators_, [&](const auto& entry) { return !is_connected(entry.first); });
  forgot_spectators_ = started_;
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
  if (seat.player != player) vacate(player);
  spectators_.erase(player);
  seat.player = player;
  seat.left = false;
  seat.seen_at = context_.clock.now();
}

void Roster::vacate(Player player) {
  const Player number = seat_of(player);
  if (number == 0) return;
  seats_[number - 1].player = 0;
  seats_[number - 1].allows_watching = false;
}

}  // namespace myriad
