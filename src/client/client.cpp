#include "client/client.h"

#include "protocol/jobs/messages.h"
#include "protocol/session/frames.h"
#include "sim/save/state_codec.h"

namespace myriad {

std::vector<uint64_t> Client::rules_of(const std::vector<const Game*>& games) {
  std::vector<uint64_t> rules;
  rules.reserve(games.size());
  for (const Game* playable : games) rules.push_back(protocol::rules_hash(*playable));
  return rules;
}

uint64_t Client::log_in(protocol::Login login) {
  if (number_ == 0) number_ = login.client;
  login.client = number_;
  if (player_ != 0) {
    login.lobby = place_ != protocol::Location::world;
    login.room = room() != nullptr ? room()->code : "";
  }
  if (rules_.empty()) rules_ = rules_of(games_);
  login.rules = rules_;
  return request(Value::of(std::move(login)));
}

uint64_t Client::request(Value body) {
  const uint64_t id = ++last_request_;
  const bool is_command = std::ranges::count(protocol::request_types(nullptr), &body.type()) == 0;
  const bool kept = number_ != 0 && is_command && !body.type().frequent;
  if (body.type().frequent && !welcomed_) return id;
  if (const auto* help = body.as<protocol::SetHelping>()) helping_ = help->on;
  if (space_ && is_command && body.type().frequent) space_->pilot().control(id, body);
  if (kept && unanswered_.size() == most_unanswered) {
    refuse_here(id, "too many commands are waiting for the server");
    return id;
  }
  std::string frame = protocol::request_frame(game(), {id, std::move(body)});
  if (kept) unanswered_[id] = frame;
  if (match_) sent_on_[id] = match_->world().tick();
  if (sent_on_.size() > most_unanswered) sent_on_.erase(sent_on_.begin());
  if (!kept || welcomed_) outgoing_.push_back(std::move(frame));
  return id;
}

void Client::disconnect() {
  welcomed_ = false;
  checks_failed_in_a_row_ = 0;
  helping_ = false;
  tasks_.clear();
  outgoing_.clear();
}

void Client::refuse_here(uint64_t request, std::string reason) {
  replies_.push_back({request, Value::of(protocol::Refused{.reason = std::move(reason), .retry = true})});
}

void Client::hear(protocol::Reply reply) {
  unanswered_.erase(reply.reply_to);
  if (const auto* welcome = reply.body.as<protocol::Welcome>()) {
    const auto player = static_cast<Player>(raw(welcome->player));
    if (std::exchange(player_, player) != player) {
      for (const auto& [id, frame] : std::exchange(unanswered_, {})) refuse_here(id, "another player has logged in");
    }
    token_ = welcome->token;
    welcomed_ = true;
    for (const auto& [id, frame] : unanswered_) outgoing_.push_back(frame);
  }
  const auto sent = sent_on_.extract(reply.reply_to);
  if (const auto* accepted = reply.body.as<protocol::Accepted>(); accepted != nullptr && sent)
    input_delay_ticks_ = accepted->tick - std::min(accepted->tick, sent.mapped());
  if (const auto* accepted = reply.body.as<protocol::Accepted>(); accepted != nullptr && space_) {
    space_->pilot().landed(reply.reply_to, accepted->tick);
  } else if (space_) {
    space_->pilot().refused(reply.reply_to);
  }
  follow_place(reply.body);
  replies_.push_back(std::move(reply));
}

bool Client::receive(std::string_view frame) {
  BitReader in(frame);
  switch (protocol::read_frame_kind(in)) {
    case protocol::Frame::tick:
      advance(in);
      break;
    case protocol::Frame::opening:
      open(in);
      break;
    case protocol::Frame::round:
      advance_match(in);
      break;
    case protocol::Frame::snapshot:
      open_match(in);
      break;
    case protocol::Frame::space:
      advance_space(in);
      break;
    case protocol::Frame::job:
      hear_offer(in);
      break;
    case protocol::Frame::backfill:
      hear_piece(in);
      break;
    case protocol::Frame::reply: {
      protocol::Reply reply = protocol::read_reply(in, game());
      if (in.ok()) hear(std::move(reply));
    }
  }
  if (in.ok()) return true;
  failure_ = "the server sent a bad frame: " + in.error();
  replica_.reset();
  successor_.reset();
  space_.reset();
  match_.reset();
  return false;
}

void Client::open(BitReader& in) {
  const std::string name = in.text(default_capacity);
  const auto played = std::ranges::find(games_, name, &Game::name);
  if (played == games_.end()) in.fail("it plays \"" + name + "\", which this client does not have");
  if (!in.ok()) return;
  const Tick tick = in.number(16);
  TerrainSpec terrain;
  Charter charter = read_charter(in, **played, terrain);
  if (!in.finish()) return;
  space_ = (*played)->space ? std::make_unique<SpaceReplica>(**played, charter, tick) : nullptr;
  replica_ = std::make_unique<Replica>(**played, std::move(charter), terrain, tick);
  successor_.reset();
  match_.reset();
  game_ = *played;
  ++epoch_;
}

void Client::advance(BitReader& in) {
  if (!replica_ || space_) in.fail("a tick came before its opening");
  if (!in.ok()) return;
  const Tick before = replica_->world().tick();
  const Replica::Checked checked = replica_->advance(in);
  if (!in.ok()) return;
  totals_.ticks += replica_->world().tick() - before;
  totals_.checksums += checked.count + checked.streams;
  totals_.mismatches += checked.failed.size();
  if (checked.failed.empty()) {
    if (checked.count != 0) checks_failed_in_a_row_ = 0;
    return;
  }
  // A difference that outlives one mending has spread, so the second time everything is asked for.
  protocol::Resend resend;
  if (++checks_failed_in_a_row_ == 1) {
    for (const RegionKey& key : checked.failed) resend.regions.push_back(key.corner());
  }
  request(Value::of(std::move(resend)));
}

}  // namespace myriad
