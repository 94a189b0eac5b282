#include "server/match/room.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/logging.h"
#include "base/text.h"
#include "net/address/address_limits.h"
#include "schema/binary.h"
#include "server/accounts/names.h"
#include "server/accounts/secrets.h"
#include "server/match/match_recovery.h"
#include "sim/game/world_creation.h"
#include "store/journal/crash.h"

namespace myriad {

using protocol::RoomStage;

Room::Room(const RoomContext& context, std::string code, Player owner, std::string address)
    : context_(context),
      code_(std::move(code)),
      address_(std::move(address)),
      site_(net::site_of(address_)),
      owner_(owner),
      stage_began_at_(context.clock.now()),
      last_left_at_(context.clock.now()),
      roster_(context) {}

Result<std::unique_ptr<Room>> Room::recover(const RoomContext& context, const JournaledMatch& journaled) {
  BitReader in(journaled.room);
  const auto saved = read_record<SavedRoom>(in);
  if (!in.finish()) return Error{"its room is damaged: " + in.error()};
  Result<RecoveredMatch> recovered = Error{""};
  // Each round has been played once within the limit, so only all of them together could overrun it.
  const CrashGuard guard(std::chrono::milliseconds(context.options.limits.longest_tick_ms) *
                         (journaled.rounds.size() + 1));
  if (const auto crash = guard.run([&] { recovered = recover_match(context.game, journaled); }))
    return Error{"it crashed: " + crash->cause};
  if (!recovered) return Error{recovered.error()};

  auto room = std::make_unique<Room>(context, journaled.code, saved.owner, saved.address);
  room->settings_ = static_cast<const protocol::RoomSettings&>(saved);
  room->roster_.restore(saved);
  const Tick tick = recovered->simulation->world().tick();
  room->begin_match(std::move(recovered->simulation), journaled.checkpoint.tick);
  room->stage_began_at_ -= std::chrono::seconds(tick / static_cast<Tick>(context.game.ticks_per_second));
  if (!recovered->replayed) room->match_->begin_journal(room->saved_state());
  log_event(LogLevel::info, "match recovered", {{"room", journaled.code}, {"tick", tick}});
  return room;
}

std::string Room::saved_state() const {
  SavedRoom saved = {settings_, owner_, address_};
  roster_.save_to(saved);
  BitWriter out;
  write_record(out, saved);
  return out.take();
}

bool Room::is_lockstep() const {
  return settings_.lockstep || context_.options.only_lockstep || !roster_.has_secrets();
}

std::vector<Session*> Room::chat_audience(const Session& speaker, bool only_allies) const {
  const Player own = player_of(speaker);
  // A spectator may know what a player must not.
  only_allies |= own == 0 && stage_ == RoomStage::playing && roster_.has_secrets();
  const auto is_ally = [&](Player seat) {
    return seat == 0 || own == 0 ? seat == own : roster_.is_on_side_of(own, seat);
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
  return match_->submit_command(session, command);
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
  if (match_) match_->remove_stream(session);
  if (paused_by_ == seat && permanently && !roster_.is_connected(session.player)) paused_by_ = 0;
  broadcast_state();
}

protocol::RoomList::Room Room::summary(Player asker) const {
  return {code_,
          settings_.title,
          stage_,
          settings_.map,
          settings_.victory,
          static_cast<uint8_t>(roster_.seats().size()),
          static_cast<uint8_t>(roster_.open_seats_for(asker).size()),
          roster_.seat_of(asker) != 0};
}

RoomAdvert Room::advert() const {
  // Summarised for a player who has never been in it.
  RoomAdvert advert = {summary(world_builder), settings_.listed, address_, {}};
  for (const RoomSeat& seat : roster_.seats()) {
    if (seat.player != 0) advert.seated.push_back(seat.player);
  }
  return advert;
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
  if (settings_.seed == 0) settings_.seed = 1 + random_number() % 999'999;
  roster_.set_seats(seats);
  broadcast_state();
  return {};
}

MaybeRefused Room::check_join(const Session& session, bool watch) const {
  if (match_ && player_of(session) == 0 && match_->has_too_many_desyncs(session.player))
    return permanent_refusal("your copy of this match has differed too often");
  return roster_.check_add(session, watch);
}

void Room::join(Session& session, bool watch) {
  session.leave_host(true);
  session.host = this;
  roster_.add(session, watch);
  roster_.revoke_views();
  broadcast_state();
  start_stream(session);
  if (match_) match_->update_streams();
  // A view is empty until its first tick. A player could resume anyway, so this gives them no new power.
  owes_a_tick_ |= match_ && !is_lockstep() && !session.json && player_of(session) != 0;
  if (score_) context_.outbox.notify(session, score_);
}

MaybeRefused Room::take_seat(const Session& session, const protocol::TakeSeat& request) {
  if (MaybeRefused refused = roster_.take_seat(session, request)) return refused;
  on_roster_changed();
  return {};
}

MaybeRefused Room::allow_watching(Player player, bool allowed) {
  if (MaybeRefused refused = roster_.allow_watching(player, allowed)) return refused;
  on_roster_changed();
  return {};
}

MaybeRefused Room::watch(Player player, Player seat) {
  if (MaybeRefused refused = roster_.watch(player, seat)) return refused;
  on_roster_changed();
  return {};
}

void Room::on_roster_changed() {
  roster_.revoke_views();
  broadcast_state();
  if (match_) match_->update_streams();
}

MaybeRefused Room::check_start(Player asker) const {
  if (asker != owner_) return permanent_refusal("only the host may start the match");
  if (stage_ != RoomStage::gathering) return permanent_refusal("the match has started");
  return {};
}

MaybeRefused Room::start() {
  const LobbyOptions& offered = context_.options;
  WorldOptions options = {
      .scenario = offered.scenario, .units = offered.units, .seed = settings_.seed, .balance = offered.balance};
  if (!settings_.map.empty()) options.map = offered.maps.at(settings_.map);
  MatchTerms& terms = options.match.emplace(MatchTerms{.victory = settings_.victory});
  for (const RoomSeat& seat : roster_.seats()) terms.seats.push_back({seat.team, seat.difficulty});
  Result<std::unique_ptr<Simulation>> world = Error{""};
  if (const auto crash = context_.guard->run([&] { world = create_world(context_.game, options); })) {
    log_event(LogLevel::error, "match crashed", {{"room", code_}, {"seed", settings_.seed}, {"cause", crash->cause}});
    return permanent_refusal("the game crashed while laying out the match; try another seed or map");
  }
  if (!world) return permanent_refusal(world.error());
  if (!is_lockstep()) (*world)->set_id_key(offered.id_key.value_or(random_number()));

  begin_match(std::make_unique<LockstepSimulation>(std::move(*world), settings_.title, roster_.seats_in_play()), 0);
  match_->begin_journal(saved_state());
  log_event(LogLevel::info, "match started",
            {{"room", code_}, {"seats", roster_.seats().size()}, {"people", roster_.people_seated()}});
  broadcast_state();
  for (Session* member : roster_.members()) match_->start_stream(*member);
  return {};
}

void Room::begin_match(std::unique_ptr<LockstepSimulation> simulation, Tick journaled_tick) {
  match_.emplace(context_, roster_, code_, is_lockstep(), std::move(simulation), journaled_tick);
  roster_.start_match();
  roster_.set_standings(match_->standings());
  enter_stage(RoomStage::playing);
}

MaybeRefused Room::pause(Player player, bool paused) {
  const Player seat = roster_.seat_of(player);
  if (stage_ != RoomStage::playing) return permanent_refusal("no match is being played");
  if (seat == 0) return permanent_refusal("a spectator cannot pause or resume");
  if (paused == (paused_by_ != 0)) return {};
  if (paused && roster_.people_seated() > 1) {
    if (roster_.seats()[seat - 1].pauses >= pauses_per_seat)
      return permanent_refusal(fmt::format("no pauses are left: the limit is {} a seat", pauses_per_seat));
    roster_.count_pause(seat);
  }
  paused_by_ = paused ? seat : 0;
  paused_at_ = context_.clock.now();
  broadcast_state();
  return {};
}

bool Room::receive_desync_dump(Session& session, const protocol::DesyncDump& dump) {
  if (!match_) return true;
  match_->receive_desync_dump(session, dump);
  return player_of(session) != 0 || !match_->has_too_many_desyncs(session.player);
}

void Room::acknowledge() {
  if (match_) match_->acknowledge();
}

bool Room::apply_timeouts() {
  const MatchLimits& limits = context_.options.limits;
  const Clock::Time now = context_.clock.now();
  if (match_ && match_->crash()) end_match(protocol::MatchEnding::crashed);
  if (stage_ == RoomStage::over) return !roster_.is_empty() && now - stage_began_at_ < time_open_after_match;
  if (roster_.is_empty() &&
      (roster_.people_seated() == 0 || now - last_left_at_ > std::chrono::seconds(limits.seconds_away))) {
    end_match(protocol::MatchEnding::abandoned);
    return false;
  }
  if (now - stage_began_at_ > std::chrono::minutes(limits.minutes)) {
    end_match(protocol::MatchEnding::too_long);
    return stage_ == RoomStage::over;
  }
  bool changed = roster_.free_abandoned_seats();
  if (!roster_.is_empty() && !roster_.is_connected(owner_) && roster_.seat_of(owner_) == 0) {
    owner_ = roster_.members().front()->player;
    changed = true;
  }
  if (paused_by_ != 0 && roster_.people_seated() > 1 && now - paused_at_ > longest_pause) {
    paused_by_ = 0;
    changed = true;
  }
  if (changed) broadcast_state();
  return true;
}

bool Room::is_running() const {
  return stage_ == RoomStage::playing && (paused_by_ == 0 || owes_a_tick_) && !roster_.is_empty();
}

void Room::publish() {
  owes_a_tick_ = false;
  // First, since a new ally's sight is in this tick's view already.
  roster_.set_standings(match_->standings());
  if (roster_.revoke_views()) on_roster_changed();
  if (match_->publish()) broadcast_state();
  if (match_->crash()) {
    end_match(protocol::MatchEnding::crashed);
  } else if (match_->is_decided()) {
    end_match(protocol::MatchEnding::decided);
  }
}

void Room::stop() {
  if (context_.options.journal == nullptr) return end_match(protocol::MatchEnding::stopped);
  if (stage_ == RoomStage::playing) match_->checkpoint();
}

void Room::end_match(protocol::MatchEnding ending) {
  if (stage_ != RoomStage::playing) return;
  enter_stage(RoomStage::over);
  roster_.end_match();
  roster_.revoke_views();
  paused_by_ = 0;
  broadcast_state();
  protocol::FinalScore score = match_->end(ending);
  score.replay = match_->save_replay(score, owner_, settings_.listed, site_);
  if (context_.options.journal != nullptr) context_.options.journal->remove(code_);
  log_event(LogLevel::info, "match ended",
            {{"room", code_}, {"tick", score.tick}, {"hash", score.hash}, {"replay", score.replay}});
  score_ = Value::of(std::move(score));
  for (Session* member : roster_.members()) context_.outbox.notify(*member, score_);
  if (const std::optional<Crash>& crash = match_->crash()) {
    const std::string rule = crash->culprit != Id::none ? rule_holder(context_.game, crash->culprit) : "";
    log_event(LogLevel::error, "match crashed", {{"room", code_}, {"rule", rule}, {"cause", crash->cause}});
    for (const Session* member : roster_.members()) match_->remove_stream(*member);
    match_.reset();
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
  if (stage_ == RoomStage::playing && context_.options.journal != nullptr)
    context_.options.journal->put_room(code_, saved_state());
  protocol::RoomState state = {settings_, code_, stage_, Id{owner_}, static_cast<uint8_t>(paused_by_)};
  state.delivery = is_lockstep() ? protocol::MatchDelivery::lockstep : protocol::MatchDelivery::views;
  state.delay_seconds = stage_ == RoomStage::over ? 0 : MatchStreams::delay_seconds(context_, roster_);
  for (Player number = 1; const RoomSeat& seat : roster_.seats()) {
    state.seats.push_back({seat, Id{seat.player}, roster_.name_in(number++)});
    state.seats.back().allows_watching = seat.allows_watching;
  }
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
    state.view = static_cast<uint8_t>(view_of(*member));
    // It depends on who shares sight with whom, which a player may not know.
    for (Player number = 1; auto& seat : state.seats)
      seat.watchable = state.seat == 0 && roster_.is_watchable(number++);
    context_.outbox.notify(*member, Value::of(state));
  }
}

}  // namespace myriad
