#include "server/match/room.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/logging.h"
#include "base/text.h"
#include "net/address/address_limits.h"
#include "server/accounts/names.h"
#include "server/accounts/secrets.h"
#include "sim/game/world_creation.h"

namespace myriad {

using protocol::RoomStage;

Room::Room(const RoomContext& context, std::string code, const Session& owner)
    : context_(context),
      code_(std::move(code)),
      address_(owner.remote.limited_address()),
      site_(net::site_of(address_)),
      owner_(owner.player),
      stage_began_at_(context.clock.now()),
      last_left_at_(context.clock.now()),
      roster_(context) {}

std::vector<Session*> Room::chat_audience(const Session& speaker, bool only_allies) const {
  const Player own = player_of(speaker);
  const std::vector<Player> allied = match_ ? Survey(*world()).sharing_sight_with(own) : std::vector{own};
  const auto is_ally = [&](Player seat) {
    if (seat == 0 || own == 0) return seat == own;
    const uint8_t team = roster_.seats()[own - 1].settings.team;
    return (team != 0 && roster_.seats()[seat - 1].settings.team == team) || std::ranges::count(allied, seat) != 0;
  };
  std::vector<Session*> audience;
  for (Session* member : roster_.members()) {
    if (!only_allies || is_ally(player_of(*member))) audience.push_back(member);
  }
  return audience;
}

Value Room::submit_command(const Session& session, const protocol::Request& command) {
  const Player seat = player_of(session);
  if (stage_ != RoomStage::playing) return Value::of(permanent_refusal("no match is being played"));
  if (seat == 0) return Value::of(permanent_refusal("a spectator cannot give commands"));
  return match_->submit_command(seat, command.body);
}

void Room::start_stream(Session& session) {
  if (match_) match_->start_stream(session);
}

void Room::stop_stream(const Session& session) {
  if (match_) match_->stop_stream(session);
}

void Room::leave(const Session& session, bool permanently) {
  const Player seat = player_of(session);
  last_left_at_ = context_.clock.now();
  roster_.remove(session, permanently);
  if (match_) {
    match_->remove_stream(session);
    if (match_->paused_by() == seat && player_of(session) == 0) match_->resume();
  }
  broadcast_state();
}

protocol::RoomList::Room Room::summary(Player asker) const {
  return {code_,
          settings_.title,
          stage_,
          settings_.map,
          settings_.victory,
          static_cast<uint8_t>(roster_.seats().size()),
          static_cast<uint8_t>(std::ranges::count_if(roster_.seats(), &RoomSeat::is_open)),
          roster_.seat_of(asker) != 0};
}

MaybeRefused Room::validate(Player asker, const protocol::RoomSetup& setup) const {
  const Game& game = context_.game;
  if (asker != owner_) return permanent_refusal("only the host may change the room");
  if (stage_ != RoomStage::gathering) return permanent_refusal("the match has started");
  if (!is_plain_line(setup.title)) return permanent_refusal("title: it must be one line of printable UTF-8");
  if (context_.registry.find(asker)->muted && !setup.title.empty() && setup.title != settings_.title)
    return permanent_refusal("title: the operator has muted you");
  if (!setup.map.empty() && !context_.options.maps.contains(setup.map))
    return permanent_refusal(fmt::format("map: this server offers no map {}", excerpt(setup.map)));
  if (!setup.victory.empty() && std::ranges::count(game.victories, setup.victory) == 0) {
    return permanent_refusal(
        fmt::format("victory: found {}, expected one of {}", excerpt(setup.victory), fmt::join(game.victories, ", ")));
  }
  for (const protocol::SeatSettings& seat : setup.seats) {
    if (seat.difficulty.empty() || std::ranges::count(game.difficulties, seat.difficulty) != 0) continue;
    return permanent_refusal(fmt::format("difficulty: found {}, expected one of {}", excerpt(seat.difficulty),
                                         fmt::join(game.difficulties, ", ")));
  }
  return {};
}

MaybeRefused Room::configure(Player asker, const protocol::RoomSetup& setup) {
  const Game& game = context_.game;
  if (MaybeRefused refused = validate(asker, setup)) return refused;
  const auto seats = setup.seats.empty() ? std::vector<protocol::SeatSettings>(2) : setup.seats;
  if (seats.size() > game.most_match_seats)
    return permanent_refusal(fmt::format("seats: found {}, but the limit is {}", seats.size(), game.most_match_seats));

  settings_ = static_cast<const protocol::RoomSettings&>(setup);
  if (trimmed(settings_.title).empty()) settings_.title = context_.registry.display_name(owner_) + "'s room";
  if (settings_.victory.empty() && !game.victories.empty()) settings_.victory = game.victories.front();
  if (settings_.seed == 0) settings_.seed = context_.options.seed;
  if (settings_.seed == 0) settings_.seed = 1 + hash_text(random_secret(8)) % 999'999;
  roster_.set_seats(seats);
  broadcast_state();
  return {};
}

MaybeRefused Room::check_join(const Session& session, bool watch) const {
  if (match_ && match_->has_too_many_desyncs(session.player))
    return permanent_refusal("your copy of this match has differed too often");
  return roster_.check_add(session, watch);
}

void Room::join(Session& session, bool watch) {
  session.leave_host(true);
  session.host = this;
  roster_.add(session, watch);
  broadcast_state();
  start_stream(session);
  if (score_) context_.outbox.notify(session, score_);
}

MaybeRefused Room::take_seat(const Session& session, const protocol::TakeSeat& request) {
  if (MaybeRefused refused = roster_.take_seat(session, request)) return refused;
  broadcast_state();
  return {};
}

MaybeRefused Room::check_start(Player asker) const {
  if (asker != owner_) return permanent_refusal("only the host may start the match");
  if (match_) return permanent_refusal("the match has started");
  return {};
}

MaybeRefused Room::start() {
  const LobbyOptions& offered = context_.options;
  WorldOptions options = {
      .scenario = offered.scenario, .units = offered.units, .seed = settings_.seed, .balance = offered.balance};
  if (!settings_.map.empty()) options.map = offered.maps.at(settings_.map);
  MatchTerms& terms = options.match.emplace(MatchTerms{.victory = settings_.victory});
  for (const RoomSeat& seat : roster_.seats()) terms.seats.push_back({seat.settings.team, seat.settings.difficulty});
  auto world = create_world(context_.game, options);
  if (!world) return permanent_refusal(world.error());

  match_.emplace(context_, roster_, code_, settings_.title, std::move(*world));
  roster_.start_match();
  enter_stage(RoomStage::playing);
  log_event(LogLevel::info, "match started",
            {{"room", code_}, {"seats", roster_.seats().size()}, {"people", roster_.people_seated()}});
  broadcast_state();
  for (Session* member : roster_.members()) match_->start_stream(*member);
  return {};
}

MaybeRefused Room::pause(Player player, bool paused) {
  const Player seat = roster_.seat_of(player);
  if (stage_ != RoomStage::playing) return permanent_refusal("no match is being played");
  if (seat == 0) return permanent_refusal("a spectator cannot pause or resume");
  if (paused == (match_->paused_by() != 0)) return {};
  if (!paused) {
    match_->resume();
  } else if (MaybeRefused refused = match_->pause(seat)) {
    return refused;
  }
  broadcast_state();
  return {};
}

bool Room::receive_desync_dump(Session& session, const protocol::DesyncDump& dump) {
  if (!match_ || !match_->receive_desync_dump(session, dump) || !match_->has_too_many_desyncs(session.player))
    return true;
  if (player_of(session) == 0 || stage_ == RoomStage::over) return false;
  end_match(protocol::MatchEnding::desync);
  return true;
}

bool Room::apply_timeouts() {
  const MatchLimits& limits = context_.options.limits;
  const Clock::Time now = context_.clock.now();
  if (stage_ == RoomStage::over) return !roster_.is_empty() && now - stage_began_at_ < time_open_after_match;
  if (roster_.is_empty() &&
      (roster_.people_seated() == 0 || now - last_left_at_ > std::chrono::seconds(limits.seconds_away))) {
    end_match(protocol::MatchEnding::abandoned);
    return false;
  }
  if (now - stage_began_at_ > std::chrono::minutes(limits.minutes)) {
    end_match(protocol::MatchEnding::too_long);
    return match_.has_value();
  }
  bool changed = roster_.free_abandoned_seats();
  if (!roster_.is_empty() && !roster_.is_connected(owner_) && roster_.seat_of(owner_) == 0) {
    owner_ = roster_.members().front()->player;
    changed = true;
  }
  if (match_ && match_->has_paused_too_long()) {
    match_->resume();
    changed = true;
  }
  if (changed) broadcast_state();
  return true;
}

bool Room::is_running() const {
  return stage_ == RoomStage::playing && match_->paused_by() == 0 && !roster_.is_empty();
}

void Room::publish() {
  if (match_->publish()) broadcast_state();
  if (match_->is_decided()) end_match(protocol::MatchEnding::decided);
}

void Room::end_match(protocol::MatchEnding ending) {
  if (stage_ != RoomStage::playing) return;
  enter_stage(RoomStage::over);
  roster_.end_match();
  match_->resume();
  protocol::FinalScore score = match_->score(ending);
  score.replay = match_->save_replay(score, owner_, settings_.listed, site_);
  log_event(LogLevel::info, "match ended",
            {{"room", code_}, {"tick", score.tick}, {"hash", score.hash}, {"replay", score.replay}});
  score_ = Value::of(std::move(score));
  broadcast_state();
  for (Session* member : roster_.members()) {
    if (match_->is_stopped(*member)) match_->start_stream(*member);
    context_.outbox.notify(*member, score_);
  }
}

void Room::close() {
  for (Session* member : roster_.members()) {
    if (match_) match_->remove_stream(*member);
    member->host = nullptr;
    context_.outbox.notify(*member, Value::of(protocol::LeftRoom{"the room has closed"}));
  }
}

void Room::enter_stage(RoomStage stage) {
  stage_ = stage;
  stage_began_at_ = context_.clock.now();
}

void Room::broadcast_state() {
  protocol::RoomState state = {settings_, code_, stage_, Id{owner_},
                               static_cast<uint8_t>(match_ ? match_->paused_by() : 0)};
  for (Player number = 1; const RoomSeat& seat : roster_.seats())
    state.seats.push_back({seat.settings, Id{seat.player}, roster_.name_in(number++)});
  for (const Session* member : roster_.members()) {
    if (const Player seat = player_of(*member); seat != 0) {
      state.seats[seat - 1].connected = true;
      state.seats[seat - 1].lagging |= match_ && match_->is_lagging(*member);
    } else if (std::ranges::count(state.spectators, Id{member->player}, &protocol::PlayerName::player) == 0) {
      state.spectators.push_back({Id{member->player}, context_.registry.display_name(member->player)});
    }
  }
  for (Session* member : roster_.members()) {
    state.seat = static_cast<uint8_t>(player_of(*member));
    context_.outbox.notify(*member, Value::of(state));
  }
}

}  // namespace myriad
