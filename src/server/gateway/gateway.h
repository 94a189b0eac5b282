// Holds the connections: it turns their frames into validated inputs, and ticks into frames. Whatever a connection
// sends, or fails to read, can harm only that connection. This class only wires the parts together and calls them in
// order.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/gateway/request_reader.h"
#include "server/handlers/account_handler.h"
#include "server/handlers/chat_handler.h"
#include "server/handlers/job_handler.h"
#include "server/handlers/lobby_handler.h"
#include "server/handlers/login_handler.h"
#include "server/handlers/udp_pass_handler.h"
#include "server/handlers/view_handler.h"
#include "server/relay/gateway_relay.h"
#include "server/worker.h"

namespace myriad {

struct GatewayOptions {
  Limits limits = {};
  AccountRules accounts = {};
  std::filesystem::path accounts_file = {};  // With none, accounts last as long as the process.
  ReplicationMode replication = {};
  LobbyOptions lobby = {};
  StreamRates stream = {};
  JobLimits jobs = {};
  std::optional<uint64_t> job_seed = {};    // For tests. Whoever knows it knows which answers will be checked.
  std::optional<uint64_t> id_key = {};      // For tests, in place of a random one.
  OtherGateways* other_gateways = nullptr;  // In a cluster, whose accounts then take the file's place.
};

class Gateway {
 public:
  Gateway(net::Network& network, const Clock& clock, Sequencer& sequencer, Worker& worker, Metrics& metrics,
          const GatewayOptions& options, std::span<const AppliedRequest> recovered_requests);

  void handle(const net::Event& event);
  void publish_tick(std::vector<Packet> packets);
  // Tells the players, and any who come, that the world is paused. The next tick tells them that it runs again.
  void note_pause(std::string_view cause);
  // Answers logins that have finished, and hands everything queued by the other calls to the network.
  void flush();
  // For a server that is stopping: each is checkpointed, or else gets its score and its replay.
  void stop_matches();
  // Their clients will reconnect by themselves.
  void close_all(const std::string& reason);

  const Simulation& world() const { return worker_.world(); }
  bool has_world() const { return lobby_.has_world(); }
  bool is_connected_here(Player player) const { return registry_.connections_of(player) != 0; }
  bool is_connected_anywhere(Player player) const { return is_connected(player, registry_, other_gateways_); }

  // These two are null outside a cluster.
  OtherGateways* other_gateways() const { return other_gateways_; }
  GatewayRelay* relay() { return relay_.get(); }
  Sequencer& sequencer() { return sequencer_; }
  AccountRegistry& registry() { return registry_; }
  PasswordHasher& hasher() { return authenticator_.hasher(); }
  SessionTable& sessions() { return sessions_; }
  Outbox& outbox() { return outbox_; }
  Lobby& lobby() { return lobby_; }
  CommandHandler& commands() { return commands_; }
  ChatHandler& chat() { return chat_; }
  JobHandler& jobs() { return jobs_; }

 private:
  void run_periodic_checks();
  void sweep();
  void update_gauges();

  const Clock& clock_;
  Sequencer& sequencer_;
  const Worker& worker_;
  Metrics& metrics_;
  OtherGateways* other_gateways_;
  Limits limits_;
  Clock::Time checked_at_;
  Clock::Time swept_at_;

  SharedRates shared_rates_;
  AccountRegistry registry_;
  Authenticator authenticator_;
  SessionTable sessions_;
  Outbox outbox_;
  SessionContext context_;
  SlowClients slow_clients_;
  SpeedNotifier speed_;
  WorldHost world_host_;
  RoomDirectory other_rooms_;
  Lobby lobby_;

  RequestRouter router_;
  CostlyRequestLimit costly_requests_;
  CommandHandler commands_;
  std::unique_ptr<GatewayRelay> relay_;
  JoinHandler joins_;
  LoginHandler logins_;
  AccountHandler accounts_;
  ViewHandler views_;
  LobbyHandler lobby_requests_;
  ChatHandler chat_;
  JobHandler jobs_;
  UdpPassHandler udp_passes_;
  RequestReader reader_;
};

}  // namespace myriad
