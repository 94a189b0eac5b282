// The client's side of the binary protocol. It does no I/O: give it each frame that arrives, and send what it queues.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/jobs/job_inbox.h"
#include "client/replica/replica.h"
#include "client/session/input_delay.h"
#include "client/session/lobby_state.h"
#include "client/session/login_state.h"
#include "client/session/request_queue.h"

namespace myriad {

class Client {
 public:
  // The server chooses which of the games is played. Given a random `number`, here or in a login, the client keeps each
  // command until it is answered, and sends it again after the next welcome; the server applies it once.
  // Whoever makes many clients passes `rules_of(games)`, which takes milliseconds.
  explicit Client(std::vector<const Game*> games, uint64_t number = 0, std::vector<uint64_t> rules = {})
      : games_(std::move(games)), rules_(std::move(rules)), login_(number) {}
  static std::vector<uint64_t> rules_of(const std::vector<const Game*>& games);

  // Each returns the id that its reply will name. A login after a welcome leads back to where the client was.
  uint64_t log_in(protocol::Login login);
  // On a new connection: logs in with the last welcome's token, or as a guest if there has been none.
  uint64_t resume() { return log_in({.token = login_.token()}); }
  // One of the game's commands, once there is a replica, or one of the protocol's requests.
  uint64_t request(Value body);
  // Call when the connection ends. The replica stays as it was until the next opening.
  void disconnect();

  // False if the frame is malformed, after which `failure` says why and the connection should be closed.
  bool receive(std::string_view frame);
  const std::string& failure() const { return failure_; }

  std::vector<std::string> take_frames_to_send() { return requests_.take_outgoing(); }
  // With the game's notices among them.
  std::vector<protocol::Reply> take_replies() { return std::exchange(replies_, {}); }
  // After a `SetHelping` request: the oldest job offered, for a `JobRunner`. Otherwise offers are declined.
  std::optional<Task> next_task() { return jobs_.take_oldest(); }

  // Zero until the welcome.
  Player player() const { return login_.player(); }
  // On this connection.
  bool is_welcomed() const { return login_.is_welcomed(); }
  size_t unanswered() const { return requests_.unanswered(); }
  // Null outside a room.
  const protocol::RoomState* room() const { return lobby_.room(); }
  // Whose entities, notices and briefing are shown: in a room that is a seat, or a spectator's choice.
  Player viewer() const { return lobby_.viewer(player()); }
  // For a spectator who is sent everything; otherwise false. Zero is nobody.
  bool view(Player seat);
  // In a match.
  Tick input_delay_ticks() const { return room() != nullptr ? input_delay_.ticks() : 0; }
  // A client that has no camera of its own calls this on each tick.
  void use_default_camera();

  // Null in the lobby, and until the server has sent a world. It is replaced when the server restarts the client.
  const Replica* replica() const { return replica_.get(); }
  Replica* replica() { return replica_.get(); }
  const Simulation* world() const { return replica_ ? &replica_->world() : nullptr; }
  // Null until there has been a replica.
  const Game* game() const { return game_; }
  const std::vector<const Game*>& games() const { return games_; }
  // Rises whenever the world is replaced instead of stepped.
  uint64_t epoch() const { return epoch_ + (replica_ ? replica_->jumps() : 0); }
  const ReplicationTotals& totals() const { return totals_; }

  // For a client that has no connection. The other three do nothing unless a replay is open.
  void open_replay(std::unique_ptr<ReplayPlayer> player);
  const ReplayPlayer* replay() const { return replica_ ? replica_->replay() : nullptr; }
  // Returns how many ticks passed.
  uint64_t advance_replay(uint32_t elapsed_ms, uint32_t speed_percent);
  void seek_replay(Tick tick);

 private:
  void receive_reply(BitReader& in);
  void receive_opening(BitReader& in);
  void receive_snapshot(BitReader& in);
  void receive_job(BitReader& in);
  void receive_replication(protocol::Frame kind, BitReader& in);
  void set_replica(std::unique_ptr<Replica> replica, protocol::Location source = protocol::Location::lobby);
  void apply(ReplicaOutput output);
  void refuse_locally(uint64_t request, std::string reason);

  std::vector<const Game*> games_;
  std::vector<uint64_t> rules_;
  LoginState login_;
  LobbyState lobby_;
  RequestQueue requests_;
  InputDelay input_delay_;
  JobInbox jobs_;
  std::vector<protocol::Reply> replies_;
  std::string failure_;

  std::unique_ptr<Replica> replica_;
  protocol::Location replica_source_ = protocol::Location::lobby;
  const Game* game_ = nullptr;
  uint64_t epoch_ = 0;
  ReplicationTotals totals_;
};

}  // namespace myriad
