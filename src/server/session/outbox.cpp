#include "server/session/outbox.h"

#include <fmt/core.h>

#include "base/logging.h"
#include "protocol/session/frames.h"
#include "protocol/session/json_frames.h"
#include "server/session/viewers.h"

namespace myriad {

Outbox::Outbox(net::Network& network, SessionTable& sessions, const Game& game, const Clock& clock,
               const Limits& limits, Metrics& metrics)
    : network_(network),
      sessions_(sessions),
      game_(game),
      clock_(clock),
      limits_(limits),
      metrics_(metrics),
      refusals_(sessions, TokenBucket(limits.refusals_per_second, 10.0 * limits.refusals_per_second)) {}

void Outbox::send_uncounted(const Session& session, const protocol::Reply& reply) {
  std::string frame = session.json ? protocol::json_reply(reply) : protocol::reply_frame(game_, reply);
  if (Viewers* viewers = session.viewers()) viewers->charge(session, frame.size());
  send({session.connection, session.json, std::move(frame)});
}

void Outbox::reply(Session& session, uint64_t request, Value body) {
  if (session.stage == Session::Stage::closing) return;
  const protocol::Reply message = {request, std::move(body)};
  send_uncounted(session, message);
  if (session.is_relayed()) relay_->note_answered(session.connection, request);
  if (message.body.as<protocol::Refused>() == nullptr) return;
  metrics_.add(Metrics::Count::requests_refused);
  if (!refusals_[session].take(clock_.now()))
    close(session, fmt::format("too many refused requests: the limit is {} a second", limits_.refusals_per_second));
}

void Outbox::refuse(Session& session, uint64_t request, std::string reason) {
  reply(session, request, Value::of(permanent_refusal(std::move(reason))));
}

void Outbox::refuse_temporarily(Session& session, uint64_t request, std::string reason) {
  reply(session, request, Value::of(temporary_refusal(std::move(reason))));
}

void Outbox::reply_with_outcome(Session& session, uint64_t request, const MaybeRefused& refused) {
  reply(session, request, refused ? Value::of(*refused) : Value::of(protocol::Done{}));
}

void Outbox::broadcast(const Value& body) {
  for (Session& session : sessions_.all()) {
    if (session.is_welcomed() && !session.is_relayed()) notify(session, body);
  }
}

void Outbox::close(Session& session, const std::string& reason) {
  if (session.stage == Session::Stage::closing) return;
  log_event(LogLevel::info, "closing a connection",
            {{"player", session.player},
             {"connection", session.connection},
             {"address", session.remote.address},
             {"reason", reason}});
  metrics_.add(Metrics::Count::connections_closed);
  closings_.emplace_back(session.connection, reason);
  sessions_.end(session);
}

void Outbox::dismiss(Session& session, uint64_t request, const std::string& reason) {
  reply(session, request, Value::of(protocol::Dismissed{reason}));
  close(session, reason);
}

void Outbox::dismiss(Player player, const std::string& reason) {
  for (Session* session : sessions_.of_player(player)) dismiss(*session, 0, reason);
  for (Session& session : sessions_.relayed()) {
    if (session.player == player) dismiss(session, 0, reason);
  }
}

void Outbox::flush() {
  if (!frames_.empty()) {
    size_t bytes = 0;
    for (const net::Outgoing& frame : frames_) bytes += frame.data.size();
    metrics_.add(Metrics::Count::payload_bytes, static_cast<double>(bytes));
    network_.send(std::exchange(frames_, {}));
  }
  for (net::Outgoing& frame : std::exchange(relayed_frames_, {})) relay_->send(std::move(frame));
  for (auto& [connection, reason] : std::exchange(closings_, {})) {
    if (connection < first_relayed_connection) {
      network_.close(connection, std::move(reason));
    } else {
      relay_->close(connection, std::move(reason));
    }
  }
}

}  // namespace myriad
