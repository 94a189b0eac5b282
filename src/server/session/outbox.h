// Queues everything that goes to clients, and hands it to the network in one batch.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/token_bucket.h"
#include "server/config.h"
#include "server/monitor/metrics.h"
#include "server/refused.h"
#include "server/session/per_session.h"

namespace myriad {

class Outbox {
 public:
  // Takes the network's place for relayed sessions.
  class Relay {
   public:
    virtual ~Relay() = default;
    virtual void send(net::Outgoing frame) = 0;
    virtual void note_answered(net::Connection connection, uint64_t request) = 0;
    virtual void close(net::Connection connection, std::string reason) = 0;
  };

  Outbox(net::Network& network, SessionTable& sessions, const Game& game, const Clock& clock, const Limits& limits,
         Metrics& metrics);

  void set_relay(Relay& relay) { relay_ = &relay; }

  // A frame that is already encoded.
  void send(net::Outgoing frame) {
    (frame.connection < first_relayed_connection ? frames_ : relayed_frames_).push_back(std::move(frame));
  }
  // Encodes the body for the session's protocol. A Refused counts against its limit, and so may close it.
  void reply(Session& session, uint64_t request, Value body);
  // Only encodes and queues it, so it never closes the session.
  void send_uncounted(const Session& session, const protocol::Reply& reply);
  void refuse(Session& session, uint64_t request, std::string reason);
  void refuse_temporarily(Session& session, uint64_t request, std::string reason);
  // The refusal, or else Done.
  void reply_with_outcome(Session& session, uint64_t request, const MaybeRefused& refused);
  // A message that answers no request.
  void notify(Session& session, Value body) { reply(session, 0, std::move(body)); }
  // To everyone who has been welcomed.
  void broadcast(const Value& body);

  // What is queued is still sent. The client will reconnect by itself.
  void close(Session& session, const std::string& reason);
  // Closes, telling the client not to reconnect.
  void dismiss(Session& session, uint64_t request, const std::string& reason);
  void dismiss(Player player, const std::string& reason);

  void flush();

 private:
  net::Network& network_;
  SessionTable& sessions_;
  const Game& game_;
  const Clock& clock_;
  const Limits& limits_;
  Metrics& metrics_;
  PerSession<TokenBucket> refusals_;
  Relay* relay_ = nullptr;
  std::vector<net::Outgoing> frames_;
  std::vector<net::Outgoing> relayed_frames_;
  std::vector<std::pair<net::Connection, std::string>> closings_;
};

}  // namespace myriad
