// A room's match: its start, its rounds, those who fall behind or differ, and its end.
#include <fmt/core.h>

#include <algorithm>

#include "base/logging.h"
#include "net/address/address_limits.h"
#include "server/accounts/secrets.h"
#include "server/match/room.h"
#include "sim/game/genesis.h"
#include "store/replay/recording_store.h"

namespace myriad {
namespace {

// Knowing a recording's name is all that it takes to fetch it.
constexpr size_t recording_name_bytes = 10;

}  // namespace

std::vector<Player> Room::people_playing() const {
  std::vector<Player> people;
  for (Player seat = 1; seat <= seats_.size(); ++seat) {
    if (seats_[seat - 1].player != 0 && !is_away(seats_[seat - 1])) people.push_back(seat);
  }
  return people;
}

Objection Room::against_starting(Player asker) const {
  if (asker != host_) return objection("only the host may start the match");
  if (match_) return objection("the match has started");
  return {};
}

Objection Room::start() {
  const LobbyOptions& offer = context_.options;
  WorldOptions options = {
      .scenario = offer.scenario, .units = offer.units, .seed = terms_.seed, .balance = offer.balance};
  if (!terms_.map.empty()) options.map = offer.maps.at(terms_.map);
  MatchTerms& terms = options.match.emplace(MatchTerms{.victory = terms_.victory});
  for (const Seat& seat : seats_) terms.seats.push_back({seat.plan.team, seat.plan.difficulty});
  auto world = create_world(context_.game, options);
  if (!world) return objection(world.error());

  match_ = std::make_unique<Match>(std::move(*world), terms_.title, people_playing());
  stage_ = protocol::RoomStage::playing;
  stage_began_at_ = context_.clock.now();
  log_event(LogLevel::info, "match started", {{"room", code_}, {"seats", seats_.size()}, {"people", people_seated()}});
  announce();
  for (auto& [connection, member] : members_) catch_up(connection, member);
  return {};
}

void Room::catch_up(net::Connection connection, Member& member) {
  member.sent = member.reached = world()->tick();
  member.stalled = false;
  if (!member.json) return context_.outbox.push_back({.connection = connection, .frame = match_->snapshot()});
  for (Value& news : member.briefing_sender.afresh(*world(), seat_of(member.player))) tell(connection, std::move(news));
}

Objection Room::pause(Player player, bool paused) {
  const Player seat = seat_of(player);
  if (stage_ != protocol::RoomStage::playing) return objection("no match is being played");
  if (seat == 0) return objection("a spectator cannot pause or resume");
  if (paused == (paused_by_ != 0)) return {};
  if (paused && people_seated() > 1) {
    if (seats_[seat - 1].pauses == pauses_per_seat)
      return objection(fmt::format("no pauses are left: the limit is {} a seat", pauses_per_seat));
    ++seats_[seat - 1].pauses;
  }
  paused_by_ = paused ? seat : 0;
  paused_at_ = context_.clock.now();
  announce();
  return {};
}

Value Room::order(Player player, const Value& command) {
  const Player seat = seat_of(player);
  if (stage_ != protocol::RoomStage::playing) return Value::of(objection("no match is being played"));
  if (seat == 0) return Value::of(objection("a spectator cannot give commands"));
  const Result<BitWriter> order = match_->check(seat, command);
  if (!order) return Value::of(objection(order.error()));
  if (!seats_[seat - 1].order_bytes.take(context_.clock.now(), static_cast<double>(order->size_bits()) / 8)) {
    return Value::of(
        objection_for_now(fmt::format("too many commands: the limit is {} bytes a second", order_bytes_per_second)));
  }
  if (!match_->add(*order)) {
    return Value::of(
        objection_for_now(fmt::format("the tick is full: the limit is {} bytes", Match::most_round_bytes)));
  }
  context_.metrics.add(Metrics::Count::commands_accepted);
  return Value::of(protocol::Accepted{world()->tick() + 1});
}

void Room::step() {
  match_->set_people(people_playing());
  round_ = match_->step();
  decided_ = match_->is_decided(seats_.size());
}

void Room::publish() {
  const Tick tick = world()->tick();
  bool changed = false;
  for (auto& [connection, member] : members_) {
    if (member.json) {
      for (Value& news : member.briefing_sender.after_tick(*world(), seat_of(member.player)))
        tell(connection, std::move(news));
      continue;
    }
    const Tick behind = tick - member.reached;
    // It clears only well under the mark, so that a player who hovers there is not announced again and again.
    const bool lagging = behind > ticks_in(member.lagging ? seconds_until_lagging - 1 : seconds_until_lagging);
    changed |= std::exchange(member.lagging, lagging) != lagging && seat_of(member.player) != 0;
    member.stalled |= behind > ticks_in(most_seconds_behind);
    if (member.stalled) continue;
    member.sent = tick;
    context_.outbox.push_back({.connection = connection, .frame = round_});
  }
  if (changed) announce();
  if (decided_) end(protocol::MatchEnding::decided);
}

void Room::hear(net::Connection connection, const protocol::MatchProgress& progress) {
  Member& member = members_.at(connection);
  member.reached = std::clamp(progress.tick, member.reached, member.sent);
  if (!member.stalled || member.reached + ticks_in(1) <= member.sent) return;
  context_.metrics.add(Metrics::Count::catch_ups);
  catch_up(connection, member);
}

bool Room::hear(net::Connection connection, const protocol::DesyncDump& evidence) {
  Member& member = members_.at(connection);
  if (!match_ || evidence.tick > member.sent) return true;
  if (member.evidence.size() + evidence.part.size() <= protocol::most_desync_dump_bytes)
    member.evidence += evidence.part;
  if (!evidence.last) return true;
  report_desync(member, evidence.tick);
  catch_up(connection, member);
  tell(connection, Value::of(protocol::Resynced{evidence.tick}));
  if (++desyncs_[member.player] < most_desyncs) return true;
  if (seat_of(member.player) == 0 || stage_ == protocol::RoomStage::over) return false;
  end(protocol::MatchEnding::desync);
  return true;
}

// The client's save is kept as it came and never loaded here, so it can do the server no harm.
void Room::report_desync(Member& member, Tick tick) {
  const protocol::Divergence divergence = {seat_of(member.player),
                                           {Id{member.player}, context_.registry.title_of(member.player)},
                                           std::exchange(member.evidence, {})};
  const protocol::Recording& whole = match_->recorder().recording();
  std::string name;
  if (context_.options.desyncs != nullptr && tick >= whole.header.first_tick && tick <= whole.header.last_tick) {
    protocol::Recording report = whole.leading_to(tick);
    report.divergence = divergence;
    name = context_.options.desyncs->put(random_secret(recording_name_bytes), std::move(report),
                                         net::site_of(member.address));
  }
  context_.metrics.add(Metrics::Count::checksum_failures);
  log_event(LogLevel::warning, "desync",
            {{"room", code_}, {"player", member.player}, {"seat", divergence.seat}, {"tick", tick}, {"report", name}});
}

void Room::end(protocol::MatchEnding ending) {
  if (stage_ != protocol::RoomStage::playing) return;
  stage_ = protocol::RoomStage::over;
  stage_began_at_ = context_.clock.now();
  paused_by_ = 0;
  protocol::FinalScore score = {ending, world()->tick(), protocol::hash_digits(match_->hash())};
  for (const Seat& seat : seats_) score.seats.push_back({name_of(seat), seat.plan.team});
  score.seats = protocol::with_standings(std::move(score.seats), Survey(*world()));
  if (context_.options.replays != nullptr) {
    protocol::Recording replay = match_->finish();
    replay.header.ended_at = context_.clock.calendar().count();
    replay.header.listed = terms_.listed;
    replay.header.score = score;
    replay.header.accounts.push_back(Id{host_});
    for (const Seat& seat : seats_) {
      for (const Player player : {seat.player, seat.left_by}) {
        if (player != 0) replay.header.accounts.push_back(Id{player});
      }
    }
    score.replay = context_.options.replays->put(random_secret(recording_name_bytes), std::move(replay), site_);
  }
  log_event(LogLevel::info, "match ended",
            {{"room", code_}, {"tick", score.tick}, {"hash", score.hash}, {"replay", score.replay}});
  score_ = Value::of(std::move(score));
  announce();
  for (auto& [connection, member] : members_) {
    if (member.stalled) catch_up(connection, member);
    tell(connection, score_);
  }
}

}  // namespace myriad
