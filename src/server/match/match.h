// A room's match, once it has started: its commands and pauses, each member's stream of rounds, desyncs, and the score.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "protocol/world/briefing_sender.h"
#include "server/match/lockstep_simulation.h"
#include "server/match/roster.h"

namespace myriad {

class Match {
 public:
  static constexpr uint32_t pauses_per_seat = 3;
  static constexpr std::chrono::seconds longest_pause{120};
  static constexpr Tick seconds_until_lagging = 3;
  static constexpr uint32_t most_desyncs = 3;
  static constexpr uint32_t command_bytes_per_second = 4096;

  Match(const RoomContext& context, const Roster& roster, std::string room_code, std::string title,
        std::unique_ptr<Simulation> world);

  const Simulation& world() const { return simulation_.world(); }
  // Returns an Accepted or a Refused.
  Value submit_command(Player seat, const Value& command);

  // The seat that paused it, or zero.
  Player paused_by() const { return paused_by_; }
  MaybeRefused pause(Player seat);
  void resume() { paused_by_ = 0; }
  bool has_paused_too_long() const;

  // Touches nothing outside the match, so several may step at once.
  void step();
  // Sends the round that `step` played. True if a seat has started or stopped lagging.
  bool publish();
  bool is_decided() const { return decided_; }

  // Sends a binary session a snapshot, and a JSON session its whole briefing.
  void start_stream(Session& session);
  void stop_stream(const Session& session) { streams_.at(session.connection).stopped = true; }
  void remove_stream(const Session& session);
  bool is_stopped(const Session& session) const;
  bool is_lagging(const Session& session) const;

  // True once the last part has come. The desync is then reported, and the session sent a snapshot.
  bool receive_desync_dump(Session& session, const protocol::DesyncDump& dump);
  bool has_too_many_desyncs(Player player) const;

  protocol::FinalScore score(protocol::MatchEnding ending) const;
  // Returns its name, which is empty if replays are not kept. `site` is charged for the storage.
  std::string save_replay(const protocol::FinalScore& score, Player owner, bool listed, const std::string& site);

 private:
  struct SeatLimits {
    uint32_t pauses = 0;
    TokenBucket command_bytes{command_bytes_per_second, LockstepSimulation::most_round_bytes};
  };
  struct Stream {
    bool stopped = false;
    bool lagging = false;
    std::string desync_dump;
    protocol::BriefingSender briefing;
  };

  void report_desync(const Session& session, Tick tick, std::string dump);
  void notify_each(Session& session, std::vector<Value> messages) const;

  const RoomContext& context_;
  const Roster& roster_;
  std::string room_code_;
  LockstepSimulation simulation_;
  std::string round_;
  bool decided_ = false;
  Player paused_by_ = 0;
  Clock::Time paused_at_{};
  std::vector<SeatLimits> seat_limits_;
  std::map<net::Connection, Stream> streams_;
  std::map<Player, uint32_t> desyncs_;
};

}  // namespace myriad
