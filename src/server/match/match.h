// A room's match, once it has started: its commands and ticks, its journal, desyncs, and the score. The game's code
// runs under the CrashGuard, and not at all once it has crashed.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/match/match_streams.h"
#include "store/match/match_journal.h"

namespace myriad {

class Match {
 public:
  static constexpr uint32_t most_desyncs = 3;
  static constexpr uint32_t command_bytes_per_second = 4096;

  // `journaled_tick` is that of the journal's checkpoint.
  Match(const RoomContext& context, const Roster& roster, std::string room_code, bool lockstep,
        std::unique_ptr<LockstepSimulation> simulation, Tick journaled_tick);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match();

  // Null once it has crashed.
  const Simulation* world() const { return crash_ ? nullptr : &simulation_->world(); }
  const std::optional<Crash>& crash() const { return crash_; }
  // Runs work that calls the game. False if the match has crashed, now or earlier.
  bool guarded(const std::function<void()>& work);
  std::span<const SeatStanding> standings() const { return standings_; }
  bool is_decided() const { return std::ranges::none_of(standings_, &SeatStanding::playing); }

  // Returns an Accepted or a Refused. With a journal, an acceptance is sent by `acknowledge`, once it is durable.
  Value submit_command(const Session& session, const protocol::Request& command);
  bool can_acknowledge(Tick tick) const;
  void acknowledge();

  // Touches nothing outside the match, so several may step at once.
  void step();
  // Journals and sends the tick that `step` played. True if a seat has started or stopped lagging.
  bool publish();

  Viewers* viewers() { return crash_ ? nullptr : streams_.viewers(); }
  void start_stream(Session& session);
  // Gives each member what they may see now, if that has changed.
  void update_streams();
  void stop_stream(const Session& session);
  void remove_stream(const Session& session);
  bool is_lagging(const Session& session) const { return streams_.is_lagging(session); }

  // Once the last part has come, the desync is reported and the session starts again. A player's last allowed desync
  // takes them off lockstep.
  void receive_desync_dump(Session& session, const protocol::DesyncDump& dump);
  bool has_too_many_desyncs(Player player) const;

  // Replaces whatever the journal has of this match. Call it before the first tick.
  void begin_journal(std::string room);
  // So that a build with other rules can go on from this very tick.
  void checkpoint();
  // Answers the commands that are waiting, and shows everyone everything.
  protocol::FinalScore end(protocol::MatchEnding ending);
  // Returns its name, which is empty if replays are not kept. `site` is charged for the storage.
  std::string save_replay(const protocol::FinalScore& score, Player owner, bool listed, const std::string& site);

 private:
  struct PendingAcceptance {
    uint64_t journal_position = 0;
    net::Connection connection = 0;
    uint64_t request = 0;
    Tick tick = 0;
  };

  void accept_oldest();
  void journal_checkpoint();
  void report_desync(const Session& session, Tick tick, std::string dump);

  const RoomContext& context_;
  const Roster& roster_;
  MatchJournal* journal_;
  std::string room_code_;
  std::unique_ptr<LockstepSimulation> simulation_;
  RoundHistory history_;
  MatchStreams streams_;
  std::optional<Crash> crash_;
  std::vector<SeatStanding> standings_;
  Tick journaled_tick_;
  std::vector<TokenBucket> command_bytes_;  // By seat.
  std::deque<PendingAcceptance> pending_;
  std::map<net::Connection, std::string> desync_dumps_;
  std::map<Player, uint32_t> desyncs_;
};

}  // namespace myriad
