// The client's side of the binary protocol. It does no I/O: give it each frame that arrives, and send what it queues.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ai/job_scene.h"
#include "client/replica/match_replica.h"
#include "client/replica/replica.h"
#include "client/replica/space_replica.h"
#include "protocol/session/messages.h"
#include "protocol/world/backfill.h"
#include "protocol/world/briefing_sender.h"

namespace myriad {

class Client {
 public:
  struct Totals {
    uint64_t ticks = 0;
    uint64_t checksums = 0;  // One for each region checked, and one for the stream.
    uint64_t mismatches = 0;
  };

  static constexpr size_t most_unanswered = 64;
  static constexpr size_t most_tasks_waiting = 16;

  // The server chooses which of the games is played. Given a random `number`, here or in a login, the client keeps each
  // command until it is answered, and sends it again after the next welcome; the server applies it once.
  // Whoever makes many clients passes `rules_of(games)`, which takes milliseconds.
  explicit Client(std::vector<const Game*> games, uint64_t number = 0, std::vector<uint64_t> rules = {})
      : games_(std::move(games)), number_(number), rules_(std::move(rules)) {}
  static std::vector<uint64_t> rules_of(const std::vector<const Game*>& games);

  // Each returns the id that its reply will name. A login after a welcome asks for the place that the client was in.
  uint64_t log_in(protocol::Login login);
  // On a new connection: logs in with the last welcome's token, or as a guest if there has been none.
  uint64_t resume() { return log_in({.token = token_}); }
  // One of the game's commands, once there is a replica, or one of the protocol's requests.
  uint64_t request(Value body);
  // Call when the connection ends. The replica stays as it was until the next opening.
  void disconnect();

  // False if the frame made no sense, after which `failure` says why and the connection should be closed.
  bool receive(std::string_view frame);
  const std::string& failure() const { return failure_; }

  std::vector<std::string> take_frames_to_send() { return std::exchange(outgoing_, {}); }
  // With the game's notices among them.
  std::vector<protocol::Reply> take_replies() { return std::exchange(replies_, {}); }

  // After a `Help` request: the oldest job offered, for a `JobRunner`. Otherwise offers are declined.
  std::optional<Task> next_task();

  // Zero until the welcome.
  Player player() const { return player_; }
  // On this connection.
  bool is_welcomed() const { return welcomed_; }
  size_t unanswered() const { return unanswered_.size(); }
  // Null until the opening. It is replaced when the server starts the client afresh, and by a backfill.
  const Replica* replica() const { return replica_.get(); }
  // Null unless the game is in space, where the replica holds only the settings.
  SpaceReplica* space() const { return space_.get(); }
  // In space, for a client with no picture: declares the usual viewports, and a camera on the body that it flies.
  void watch_own();
  // In space: a world that holds only the followed body, for a script to give orders from.
  std::unique_ptr<World> followed_alone() const;
  const Totals& totals() const { return totals_; }

  // Null until one has been opened.
  const Game* game() const { return game_; }
  const std::vector<const Game*>& games() const { return games_; }
  // The replica's or the match's. Null where there is neither.
  const World* world() const;
  // Rises whenever the client is started afresh.
  uint64_t epoch() const { return epoch_; }
  bool is_in_match() const { return match_ != nullptr; }
  // As the server last told it. Null outside a room.
  const protocol::RoomState* room() const { return room_.as<protocol::RoomState>(); }
  // Whose entities, notices and briefing are shown: in a room that is a seat, or a spectator's choice.
  Player viewer() const;
  // For a spectator; otherwise false. Zero is nobody.
  bool view(Player seat);
  // In a match: from the last accepted command's sending to its landing.
  Tick input_delay_ticks() const { return input_delay_ticks_; }

 private:
  struct Successor {
    std::unique_ptr<Replica> replica;
    protocol::FrameQueue backlog;
  };

  void hear(protocol::Reply reply);
  void follow_place(const Value& reply);
  void open_match(BitReader& in);
  void advance_match(BitReader& in);
  void tell(std::vector<Value> news);
  void refuse_here(uint64_t request, std::string reason);
  void open(BitReader& in);
  void advance(BitReader& in);
  void advance_space(BitReader& in);
  void hear_offer(BitReader& in);
  void hear_piece(BitReader& in);
  // A request that has no id, and is not kept.
  void mention(Value body);

  std::vector<const Game*> games_;
  uint64_t number_;
  std::vector<uint64_t> rules_;
  const Game* game_ = nullptr;
  std::unique_ptr<Replica> replica_;
  std::optional<Successor> successor_;
  std::unique_ptr<SpaceReplica> space_;
  uint64_t epoch_ = 0;
  uint64_t watched_epoch_ = 0;
  protocol::Location place_ = protocol::Location::world;
  Value room_;
  std::unique_ptr<MatchReplica> match_;
  Player watched_ = 0;
  protocol::BriefingSender briefing_sender_;
  std::map<uint64_t, Tick> sent_on_;  // For the latest requests in a match, by id.
  Tick input_delay_ticks_ = 0;
  Player player_ = 0;
  std::string token_;
  bool welcomed_ = false;
  std::map<uint64_t, std::string> unanswered_;  // Commands' frames, by id.
  uint64_t last_request_ = 0;
  uint32_t checks_failed_in_a_row_ = 0;
  bool helping_ = false;
  std::vector<Task> tasks_;
  Totals totals_;
  std::string failure_;
  std::vector<std::string> outgoing_;
  std::vector<protocol::Reply> replies_;
};

}  // namespace myriad
