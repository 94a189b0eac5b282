// Holds the connections. It turns frames of either protocol into checked inputs, and ticks into frames.
// Whatever a connection sends can harm only that connection.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "net/network.h"
#include "protocol/messages.h"
#include "server/metrics.h"
#include "server/roster.h"
#include "server/sequencer.h"
#include "server/token_bucket.h"
#include "server/worker.h"

namespace myriad {

struct Limits {
  double requests_per_second = 50;
  double request_burst = 200;
  double looks_per_second = 20;
  std::chrono::seconds time_to_log_in{30};
};

class Gateway {
 public:
  Gateway(net::Network& network, const Clock& clock, Sequencer& sequencer, Worker& worker, Metrics& metrics,
          Limits limits);

  void handle(const net::Event& event);
  void acknowledge(const SealedTick& sealed);
  void publish_tick(std::vector<Packet> packets);
  // Hands everything queued by the calls above to the network.
  void flush();

  bool is_present(Player player) const { return roster_.is_present(player); }

 private:
  // A newcomer is welcomed once their first entities exist. What they ask meanwhile waits.
  struct PendingWelcome {
    Tick due = 0;
    uint64_t reply_to = 0;
    std::string token;
    std::vector<protocol::Request> held;
  };
  struct Session {
    net::Connection connection = 0;
    bool json = false;
    Clock::Time opened_at{};
    TokenBucket requests;
    TokenBucket looks;
    TokenBucket resends;
    Player player = 0;
    bool closing = false;
    std::optional<PendingWelcome> pending = {};
  };

  const Game& game() const { return worker_.world().game(); }
  void read(Session& session, const net::Event& event);
  void serve(Session& session, const protocol::Request& request);
  void log_in(Session& session, uint64_t request, const protocol::Login& login);
  void welcome(Session& session);
  void mend(Session& session, const protocol::Resend& resend);
  void reply(const Session& session, uint64_t reply_to, Value body);
  void refuse(const Session& session, uint64_t reply_to, std::string reason);
  void close(Session& session, const std::string& reason);

  net::Network& network_;
  const Clock& clock_;
  Sequencer& sequencer_;
  Worker& worker_;
  Metrics& metrics_;
  Limits limits_;
  uint64_t rules_hash_;
  Roster roster_;
  std::map<net::Connection, Session> sessions_;
  std::vector<net::Outgoing> outgoing_;
};

}  // namespace myriad
