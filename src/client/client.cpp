#include "client/client.h"

#include "client/jobs/job_runner.h"
#include "client/replica/lockstep/match_replica.h"
#include "client/replica/lockstep/replay_replica.h"
#include "client/replica/map/map_replica.h"
#include "client/replica/space/space_replica.h"
#include "protocol/jobs/frames.h"
#include "protocol/jobs/messages.h"
#include "sim/save/state_codec.h"

namespace myriad {

std::vector<uint64_t> Client::rules_of(const std::vector<const Game*>& games) {
  std::vector<uint64_t> rules;
  rules.reserve(games.size());
  for (const Game* playable : games) rules.push_back(protocol::rules_hash(*playable));
  return rules;
}

uint64_t Client::log_in(protocol::Login login) {
  login_.complete(login);
  if (player() != 0) lobby_.set_destination_in(login);
  if (rules_.empty()) rules_ = rules_of(games_);
  login.rules = rules_;
  return request(Value::of(std::move(login)));
}

uint64_t Client::request(Value body) {
  const uint64_t id = requests_.next_id();
  if (body.type().frequent && !is_welcomed()) return id;
  const bool kept = login_.may_resend_commands() && is_command(body) && !body.type().frequent;
  if (kept && unanswered() == RequestQueue::most_unanswered) {
    refuse_locally(id, "too many commands are waiting for the server");
    return id;
  }
  if (const auto* helping = body.as<protocol::SetHelping>()) jobs_.set_helping(helping->on);
  if (replica_) replica_->on_request(id, body);
  if (replica_ && room() != nullptr) input_delay_.on_request(id, replica_->tick());
  std::string frame = protocol::request_frame(game_, {id, std::move(body)});
  if (kept) requests_.keep_until_answered(id, frame);
  if (!kept || is_welcomed()) requests_.send(std::move(frame));
  return id;
}

void Client::disconnect() {
  login_.on_disconnect();
  jobs_ = {};
  requests_.take_outgoing();
}

bool Client::receive(std::string_view frame) {
  BitReader in(frame);
  switch (const protocol::Frame kind = protocol::read_frame_kind(in)) {
    case protocol::Frame::reply:
      receive_reply(in);
      break;
    case protocol::Frame::opening:
      receive_opening(in);
      break;
    case protocol::Frame::snapshot:
      receive_snapshot(in);
      break;
    case protocol::Frame::job:
      receive_job(in);
      break;
    default:
      receive_replication(kind, in);
  }
  if (in.ok()) return true;
  failure_ = "the server sent a bad frame: " + in.error();
  set_replica(nullptr);
  return false;
}

void Client::receive_reply(BitReader& in) {
  protocol::Reply reply = protocol::read_reply(in, game_);
  if (!in.ok()) return;
  requests_.on_answered(reply.reply_to);
  if (const auto* welcome = reply.body.as<protocol::Welcome>()) {
    if (login_.on_welcome(*welcome)) {
      for (const uint64_t id : requests_.drop_unanswered()) refuse_locally(id, "another player has logged in");
    }
    requests_.resend_unanswered();
    // The world's opening comes just before its welcome, while the client may still think itself in a room.
    if (welcome->place == protocol::Location::world) replica_source_ = protocol::Location::world;
  }
  input_delay_.on_reply(reply);
  if (replica_) replica_->on_reply(reply);
  if (lobby_.on_reply(reply.body, replica_source_)) set_replica(nullptr);
  replies_.push_back(std::move(reply));
}

void Client::receive_opening(BitReader& in) {
  const std::string name = in.text(default_capacity);
  const auto found = std::ranges::find(games_, name, &Game::name);
  if (found == games_.end()) in.fail("it plays \"" + name + "\", which this client does not have");
  if (!in.ok()) return;
  const Game& played = **found;
  const Tick tick = in.number(16);
  const auto shown = static_cast<Player>(in.number_up_to(last_player));
  TerrainSpec terrain;
  Charter charter = read_charter(in, played, terrain);
  if (!in.finish()) return;
  const auto source = room() != nullptr ? protocol::Location::room : protocol::Location::world;
  if (played.space) {
    set_replica(std::make_unique<SpaceReplica>(played, charter, tick), source);
  } else {
    set_replica(std::make_unique<MapReplica>(played, std::move(charter), terrain, tick, shown), source);
  }
}

void Client::receive_snapshot(BitReader& in) {
  protocol::ScriptControl control;
  std::unique_ptr<Simulation> match = protocol::read_snapshot(in, games_, control);
  if (!match) return;
  set_replica(std::make_unique<MatchReplica>(std::move(match), std::move(control)), protocol::Location::room);
  apply(replica_->on_viewer_changed(viewer()));
}

void Client::receive_job(BitReader& in) {
  if (!replica_) return in.fail("a job came before its opening");
  protocol::JobOffer offer = protocol::read_offer(in, replica_->world());
  if (!in.ok()) return;
  if (!offer.task || !jobs_.add(std::move(*offer.task))) requests_.send(JobRunner::decline(offer.id));
}

void Client::receive_replication(protocol::Frame kind, BitReader& in) {
  if (!in.ok()) return;
  if (replica_ && replica_->accepts(kind)) {
    ReplicaOutput output = replica_->receive(kind, in, viewer());
    if (in.ok()) apply(std::move(output));
  } else if (kind != protocol::Frame::space) {  // That kind is sent unreliably, so it may overtake its opening.
    in.fail("a tick came before its opening or snapshot");
  }
}

void Client::set_replica(std::unique_ptr<Replica> replica, protocol::Location source) {
  epoch_ = epoch() + (replica ? 1 : 0);
  replica_ = std::move(replica);
  replica_source_ = source;
  lobby_.leave_replay();
  if (replica_) game_ = &replica_->world().game();
}

void Client::apply(ReplicaOutput output) {
  totals_.ticks += output.totals.ticks;
  totals_.checksums += output.totals.checksums;
  totals_.mismatches += output.totals.mismatches;
  for (Value& body : output.requests) request(std::move(body));
  for (Value& body : output.reports) {
    if (is_welcomed()) requests_.send(protocol::request_frame(game_, {0, std::move(body)}));
  }
  for (Value& body : output.notices) replies_.push_back({0, std::move(body)});
}

void Client::refuse_locally(uint64_t request, std::string reason) {
  replies_.push_back({request, Value::of(protocol::Refused{.reason = std::move(reason), .retry = true})});
}

bool Client::view(Player seat) {
  if (!lobby_.spectate(seat)) return false;
  if (replica_) apply(replica_->on_viewer_changed(seat));
  return true;
}

void Client::use_default_camera() {
  if (replica_ && is_welcomed()) apply(replica_->use_default_camera());
}

void Client::open_replay(std::unique_ptr<ReplayPlayer> player) {
  set_replica(std::make_unique<ReplayReplica>(std::move(player)));
  lobby_.enter_replay();
}

uint64_t Client::advance_replay(uint32_t elapsed_ms, uint32_t speed_percent) {
  const uint64_t before = totals_.ticks;
  if (replica_) apply(replica_->advance(elapsed_ms, speed_percent, viewer()));
  return totals_.ticks - before;
}

void Client::seek_replay(Tick tick) {
  if (replica_) apply(replica_->seek(tick, viewer()));
}

}  // namespace myriad
