// Holds the connections. It turns frames of either protocol into checked inputs, and ticks into frames.
// Whatever a connection sends, or fails to read, can harm only that connection.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/chat/chat_limits.h"
#include "server/dilation_meter.h"
#include "server/gateway/command_history.h"
#include "server/gateway/other_gateways.h"
#include "server/gateway/session.h"
#include "server/jobs/job_manager.h"
#include "server/match/lobby.h"
#include "server/monitor/metrics.h"
#include "server/sequencer.h"
#include "server/worker.h"

namespace myriad {

struct GatewayOptions {
  Limits limits = {};
  AccountRules accounts = {};
  std::filesystem::path accounts_file = {};  // With none, accounts last as long as the process.
  DeliveryMode delivery = DeliveryMode::predicted;
  LobbyOptions lobby = {};
  StreamRates stream = {};
  JobLimits jobs = {};
  std::optional<uint64_t> job_seed = {};  // For tests. Whoever knows it knows which answers will be checked.
  OtherGateways* siblings = nullptr;      // In a cluster, whose accounts then take the file's place.
};

class Gateway {
 public:
  Gateway(net::Network& network, const Clock& clock, Sequencer& sequencer, Worker& worker, Metrics& metrics,
          const GatewayOptions& options, std::span<const AppliedRequest> recovered_requests);

  void handle(const net::Event& event);
  void acknowledge(const SealedTick& sealed);
  void publish_tick(std::vector<Packet> packets);
  // Tells the players, and any who come, that the world stands still. The next tick tells them that it runs again.
  void note_pause(std::string_view cause);
  // Submits the inputs of the computer players that are not taken. Call once a tick, before sealing it.
  void play_scripts(const JobManager::Taken& taken);
  // Or jobs that are still out.
  bool has_helpers() const { return !jobs_.is_idle(); }
  Clock::Time next_round_at() const { return lobby_.next_tick_at(); }
  // If it is time to.
  void run_matches();
  // For a server that is stopping: each gets its score and its replay.
  void end_matches();
  // Answers logins that have finished, and hands everything queued by the other calls to the network.
  void flush();

  bool is_present(Player player) const { return registry_.connections_of(player) != 0; }

  // These are for a cluster. Otherwise there are no siblings.
  OtherGateways* siblings() const { return siblings_; }
  bool is_connected_anywhere(Player player) const {
    return is_present(player) || (siblings_ != nullptr && siblings_->is_connected_elsewhere(player));
  }
  // Those who are connected, in ascending order.
  std::vector<Player> players() const;
  void note_marks(std::span<const AppliedRequest> marks);
  // Refuses a command that was put in a tick, and that the coordinator left out.
  void withdraw(const Receipt& receipt);
  // From another gateway.
  void hear_chat(const protocol::Chat& chat);
  // Their clients will come back by themselves.
  void close_all(const std::string& reason);

  // The rest is for the operator.
  const World& world() const { return worker_.world(); }
  bool has_world() const { return lobby_.has_world(); }
  AccountRegistry& registry() { return registry_; }
  PasswordHasher& hasher() { return authenticator_.hasher(); }
  Sequencer& sequencer() { return sequencer_; }
  std::vector<std::string> addresses_of(Player player) const;
  // Closes the player's connections, telling them not to come back by themselves.
  void dismiss(Player player, const std::string& reason);
  // To everyone who has been welcomed.
  void broadcast(const Value& body);

 private:
  // An acceptance that is repeated before its tick is durable.
  struct Echo {
    net::Connection connection = 0;
    uint64_t request = 0;
    Tick tick = 0;
  };

  const Game& game() const { return world().game(); }
  // More is waiting than one tick can bring, so the world is paused.
  bool is_backed_up() const {
    return sequencer_.inputs_waiting() >= size_t{limits_.inputs_per_tick} + limits_.connections;
  }
  Session* find(net::Connection connection);
  std::vector<net::Connection> connections_of(Player player) const;

  // gateway_requests.cpp
  void read(Session& session, const net::Event& event);
  void serve(Session& session, const protocol::Request& request);
  void command(Session& session, const protocol::Request& request);
  bool repeat_answer(Session& session, uint64_t request);
  Value judge(Session& session, const protocol::Request& request);
  void serve_view(Session& session, const protocol::Request& request);
  bool may_look_at_world(Session& session, uint64_t request);

  // gateway_logins.cpp
  void log_in(Session& session, uint64_t request, const protocol::Login& login);
  void conclude_login(net::Connection connection, const Authenticator::Verdict& verdict);
  void make_room_for(const Session& session);
  void arrive(Session& session);
  void welcome(Session& session);
  void serve_held(Session& session);
  void register_guest(Session& session, uint64_t request, const protocol::Register& details);
  void log_out(Session& session, uint64_t request);

  // gateway_lobby.cpp, gateway_chat.cpp and gateway_udp.cpp. Each `serve` is false for a request that is not its own.
  bool serve_lobby(Session& session, const protocol::Request& request);
  Objection act_in_lobby(Session& session, const Value& request);
  void hear_peer(Session& session, const protocol::Request& request);
  void leave_world(Session& session);
  void send_to_lobby(Session& session, std::string reason);
  void enter_world(Session& session, uint64_t request, std::string ticket);
  void deliver_posts();
  bool serve_chat(Session& session, const protocol::Request& request);
  Objection say(const Session& session, const protocol::Say& speech);
  std::vector<net::Connection> audience_for(const Session& speaker, const protocol::Say& speech) const;
  std::vector<net::Connection> audience_outside_rooms(Player speaker, bool only_allies, bool in_world) const;
  void tell_audience(const std::vector<net::Connection>& audience, const protocol::Chat& chat);
  Value block(Player player, const protocol::Block& request);
  bool serve_udp(Session& session, const protocol::Request& request);

  // gateway_jobs.cpp
  bool serve_jobs(Session& session, const protocol::Request& request);

  // gateway_speed.cpp
  void measure_speed();
  void tell_everyone_the_speed();
  void tell_speed(Session& session);

  void open_view(const Session& session);
  void tend(Session& session);
  void brief(Session& session);
  void watch_sessions();
  void watch_backlog(Session& session, uint64_t queued_bytes);
  void keep_house();
  void reply(Session& session, uint64_t reply_to, Value body);
  void refuse(Session& session, uint64_t reply_to, std::string reason, bool retry = false);
  void dismiss(Session& session, uint64_t reply_to, const std::string& reason);
  void close(Session& session, const std::string& reason);
  void release(Session& session);

  net::Network& network_;
  const Clock& clock_;
  Sequencer& sequencer_;
  Worker& worker_;
  Metrics& metrics_;
  OtherGateways* siblings_;
  Limits limits_;
  uint64_t rules_hash_;
  AccountRegistry registry_;
  Authenticator authenticator_;
  Lobby lobby_;
  JobManager jobs_;
  ChatLimits chat_limits_;
  CommandHistory history_;
  DilationMeter dilation_;
  std::string pause_cause_;  // Empty while the world runs.
  Clock::Time house_kept_at_;
  Clock::Time swept_at_;
  std::string accounts_trouble_;
  std::map<net::Connection, Session> sessions_;
  std::set<std::pair<Player, net::Connection>> players_;
  std::vector<Echo> echoes_;
  std::vector<net::Outgoing> outgoing_;
  std::vector<std::pair<net::Connection, std::string>> closings_;
};

}  // namespace myriad
