#include "client/client.h"

#include "protocol/frames.h"
#include "sim/state_codec.h"

namespace myriad {

uint64_t Client::log_in(protocol::Login login) {
  login.rules.clear();
  for (const Game* playable : games_) login.rules.push_back(protocol::rules_hash(*playable));
  return request(Value::of(std::move(login)));
}

uint64_t Client::request(Value body) {
  outgoing_.push_back(protocol::request_frame(game(), {++last_request_, std::move(body)}));
  return last_request_;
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
    case protocol::Frame::reply: {
      protocol::Reply reply = protocol::read_reply(in, game());
      if (!in.ok()) break;
      if (const auto* welcome = reply.body.as<protocol::Welcome>()) player_ = static_cast<Player>(raw(welcome->player));
      replies_.push_back(std::move(reply));
    }
  }
  if (in.ok()) return true;
  failure_ = "the server sent a bad frame: " + in.error();
  replica_.reset();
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
  if (in.finish()) replica_ = std::make_unique<Replica>(**played, std::move(charter), terrain, tick);
}

void Client::advance(BitReader& in) {
  if (!replica_) in.fail("a tick came before the opening");
  if (!in.ok()) return;
  const Replica::Checked checked = replica_->advance(in);
  if (!in.ok()) return;
  ++totals_.ticks;
  totals_.checksums += checked.count;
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
