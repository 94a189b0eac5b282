#include "server/match/lobby.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/logging.h"
#include "base/toml_file.h"
#include "server/match/room_codes.h"
#include "store/replay/recording_store.h"

namespace myriad {
namespace {

constexpr int most_match_ticks_behind = 3;

}  // namespace

Lobby::Lobby(RoomContext context, const RoomDirectory& other_rooms, SharedRates& shared_rates)
    : context_(std::move(context)),
      guard_(std::chrono::milliseconds(context_.options.limits.longest_tick_ms)),
      other_rooms_(other_rooms),
      starts_(shared_rates, RateCharge::Rate::match_starts, context_.clock, context_.options.limits.starts_per_minute,
              std::chrono::minutes(1)) {
  context_.guard = &guard_;
  const Game& game = context_.game;
  LobbyOptions& options = context_.options;
  if (options.scenario.empty()) options.scenario = game.match_scenario;
  if (!options.balance && game.most_match_seats != 0)
    options.balance = parse_rule_file(*game.balance, std::string(game.default_balance), "balance.toml");
}

Room* Lobby::find(std::string_view code) const {
  const auto found = rooms_.find(normal_room_code(code));
  return found == rooms_.end() ? nullptr : found->second.get();
}

protocol::RoomList Lobby::list(Player asker) const {
  protocol::RoomList listing = {.world = has_world(),
                                .victories = {context_.game.victories.begin(), context_.game.victories.end()},
                                .difficulties = {context_.game.difficulties.begin(), context_.game.difficulties.end()},
                                .most_seats = static_cast<uint8_t>(context_.game.most_match_seats)};
  for (const auto& [name, map] : context_.options.maps) listing.maps.push_back(name);
  for (const auto& [code, room] : rooms_) {
    if (room->stage() != protocol::RoomStage::over && room->is_listed_for(asker))
      listing.rooms.push_back(room->summary(asker));
  }
  other_rooms_.for_each([&](const RoomAdvert& room) {
    const bool is_seated = std::ranges::count(room.seated, asker) != 0;
    if (room.summary.stage == protocol::RoomStage::over || !(room.listed || is_seated)) return;
    listing.rooms.emplace_back(room.summary).yours = is_seated;
  });
  std::ranges::stable_sort(listing.rooms, {}, [](const auto& room) { return std::pair(!room.yours, room.stage); });
  if (listing.rooms.size() > most_rooms_listed) listing.rooms.resize(most_rooms_listed);
  if (context_.options.replays != nullptr) list_replays(listing, asker);
  return listing;
}

std::vector<RoomAdvert> Lobby::adverts() const {
  std::vector<RoomAdvert> adverts;
  adverts.reserve(rooms_.size());
  for (const auto& [code, room] : rooms_) adverts.push_back(room->advert());
  return adverts;
}

void Lobby::list_replays(protocol::RoomList& listing, Player asker) const {
  const Player former = context_.registry.find(asker)->former_player;
  const auto is_asker = [&](Id id) { return id == Id{asker} || (former != 0 && id == Id{former}); };
  std::map<std::string, size_t> listed_from;
  context_.options.replays->browse(
      [&](const std::string& name, const protocol::RecordingHeader& header, const std::string& source) {
        if (std::ranges::none_of(header.accounts, is_asker) &&
            (!header.listed || (!source.empty() && ++listed_from[source] > most_replays_listed / 2))) {
          return true;
        }
        listing.replays.push_back({name, header.title, {}, header.last_tick - header.first_tick, header.ended_at});
        for (const protocol::SeatScore& seat : header.score.seats) listing.replays.back().players.push_back(seat.name);
        return listing.replays.size() < most_replays_listed;
      });
}

std::string Lobby::unused_code() const {
  for (;;) {
    std::string code = random_room_code();
    if (!rooms_.contains(code) && !other_rooms_.remembers(code)) return code;
  }
}

MaybeRefused Lobby::create(Session& session, const protocol::RoomSetup& setup) {
  const MatchLimits& limits = context_.options.limits;
  if (context_.game.most_match_seats == 0)
    return permanent_refusal(fmt::format("{} has no matches", context_.game.name));
  if (rooms_.size() >= limits.rooms)
    return temporary_refusal(fmt::format("the server is full: the limit is {} rooms", limits.rooms));
  if (MaybeRefused refused = check_address_limit(session.remote.limited_address(), false)) return refused;
  auto room = std::make_unique<Room>(context_, unused_code(), session.player, session.remote.limited_address());
  if (MaybeRefused refused = room->configure(session.player, setup)) return refused;
  room->join(session, false);
  const std::string code = room->code();
  rooms_[code] = std::move(room);
  return {};
}

MaybeRefused Lobby::check_address_limit(const std::string& address, bool only_playing) const {
  const MatchLimits& limits = context_.options.limits;
  net::AddressCounts made(limits.rooms_per_address, only_playing ? limits.playing : limits.rooms);
  const std::string site = net::site_of(address);
  const auto is_counted = [&](protocol::RoomStage stage) {
    return !only_playing || stage == protocol::RoomStage::playing;
  };
  for (const auto& [code, room] : rooms_) {
    if (room->site() == site && is_counted(room->stage())) made.add(room->address());
  }
  other_rooms_.for_each([&](const RoomAdvert& room) {
    if (is_counted(room.summary.stage) && net::site_of(room.address) == site) made.add(room.address);
  });
  const auto limit = made.limit_met(address);
  if (!limit) return {};
  return temporary_refusal(fmt::format("too many {}: the limit is {} {}", only_playing ? "matches" : "rooms",
                                       limit->most,
                                       limit->most == limits.rooms_per_address ? "an address" : "a network"));
}

MaybeRefused Lobby::check_join(const Session& session, const protocol::JoinRoom& request) const {
  const Room* room = find(request.code);
  if (room == nullptr) return no_such_room(request.code);
  return session.host == room ? MaybeRefused() : room->check_join(session, request.watch);
}

MaybeRefused Lobby::join(Session& session, const protocol::JoinRoom& request) {
  if (MaybeRefused refused = check_join(session, request)) return refused;
  if (Room* room = find(request.code); session.host != room) room->join(session, request.watch);
  return {};
}

size_t Lobby::matches_playing() const {
  return static_cast<size_t>(std::ranges::count(rooms_, protocol::RoomStage::playing,
                                                [](const auto& entry) { return entry.second->stage(); }));
}

MaybeRefused Lobby::start(Room& room, Player asker) {
  const MatchLimits& limits = context_.options.limits;
  if (MaybeRefused refused = room.check_start(asker)) return refused;
  if (matches_playing() >= limits.playing)
    return temporary_refusal(fmt::format("the server is full: the limit is {} matches at once", limits.playing));
  if (MaybeRefused refused = check_address_limit(room.address(), true)) return refused;
  if (!starts_.take(room.address())) {
    return temporary_refusal(
        fmt::format("too many matches started from one address: the limit is {} a minute", limits.starts_per_minute));
  }
  return room.start();
}

void Lobby::run_due(Parallel& parallel) {
  if (rooms_.empty()) next_tick_at_ = context_.clock.now() + period();
  if (context_.clock.now() < next_tick_at_) return;
  for (const auto& [code, room] : rooms_) room->acknowledge();
  std::erase_if(rooms_, [&](const auto& entry) {
    if (entry.second->apply_timeouts()) return false;
    entry.second->close();
    return true;
  });
  const bool stalled = context_.options.journal != nullptr && context_.options.journal->is_stalled();
  std::vector<Room*> running;
  for (const auto& [code, room] : rooms_) {
    if (!stalled && room->is_running()) running.push_back(room.get());
  }
  parallel.for_each(running.size(), [&](size_t index, size_t /*lane*/) { running[index]->step(); });
  for (Room* room : running) room->publish();
  context_.metrics.set(Metrics::Level::rooms, static_cast<double>(rooms_.size()));
  context_.metrics.set(Metrics::Level::matches, static_cast<double>(matches_playing()));
  next_tick_at_ = std::max(next_tick_at_ + period(), context_.clock.now() - most_match_ticks_behind * period());
}

std::vector<AppliedRequest> Lobby::recover_matches() {
  std::vector<AppliedRequest> requests;
  MatchJournal* journal = context_.options.journal;
  if (journal == nullptr) return requests;
  for (const JournaledMatch& journaled : journal->load()) {
    auto room = Room::recover(context_, journaled);
    if (!room) {
      log_event(LogLevel::error, "match lost", {{"room", journaled.code}, {"reason", room.error()}});
      journal->remove(journaled.code);
      continue;
    }
    rooms_[journaled.code] = std::move(*room);
    for (const JournaledCommand& command : journaled.commands) {
      if (command.request.client != 0) requests.push_back(command.request);
    }
  }
  next_tick_at_ = context_.clock.now() + period();
  return requests;
}

void Lobby::stop_matches() {
  for (const auto& [code, room] : rooms_) room->stop();
}

}  // namespace myriad
