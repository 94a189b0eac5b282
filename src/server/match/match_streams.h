// What each member of a room is sent of its match: one seat's view, or the whole world as rounds, live or delayed.
// Nothing else sends a match's state to anyone.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "protocol/map/briefing_sender.h"
#include "server/match/lockstep_simulation.h"
#include "server/match/roster.h"
#include "server/match/round_history.h"
#include "server/session/viewers.h"

namespace myriad {

class MatchStreams {
 public:
  static constexpr Tick seconds_until_lagging = 3;

  MatchStreams(const RoomContext& context, const Roster& roster, LockstepSimulation& simulation,
               const RoundHistory& history, bool lockstep);

  // How far behind the match a spectator's view of everything is.
  static uint32_t delay_seconds(const RoomContext& context, const Roster& roster);

  // Null until someone has been sent a view.
  Viewers* viewers() { return viewers_ ? &*viewers_ : nullptr; }

  // A tick calls these in order: before the world's commit, after it, and then, on the main thread, `publish`.
  void observe_step();
  void finish_tick();
  // True if a seat has started or stopped lagging.
  bool publish();

  // Starts again from the whole of what the session may see now.
  void start(Session& session);
  // Does that if what it may see has changed.
  void update(Session& session);
  void stop(const Session& session);
  void remove(const Session& session);
  // From now on the player is sent their seat's view, and runs no rules.
  void take_off_lockstep(Player player) { off_lockstep_.insert(player); }
  // The match is over, so everyone may see everything.
  void reveal();

  bool is_sent_rounds(const Session& session) const;
  bool is_lagging(const Session& session) const;

 private:
  enum class Feed : uint8_t {
    notices,  // And the briefing. A JSON session asks for the rest.
    view,
    rounds
  };
  struct Access {
    Feed feed = Feed::notices;
    Player seat = 0;  // Whose view, notices and briefing the server sends.
    Tick delay = 0;

    bool operator==(const Access&) const = default;
  };
  struct Stream {
    Access access;
    std::optional<Tick> sent;  // The last tick, once a stream of rounds has had its snapshot.
    bool stopped = false;
    bool lagging = false;
    protocol::BriefingSender briefing;
  };

  Access access_of(const Session& session) const;
  void add_viewer(const Session& session);
  void send_rounds(Session& session, Stream& stream);
  bool is_behind(const Session& session, const Stream& stream) const;
  Tick shown_tick(const Stream& stream) const;
  void notify_each(Session& session, std::vector<Value> messages) const;

  const RoomContext& context_;
  const Roster& roster_;
  LockstepSimulation& simulation_;
  const RoundHistory& history_;
  bool lockstep_;
  bool revealed_ = false;
  std::set<Player> off_lockstep_;
  std::unique_ptr<Replicator> replicator_;
  std::optional<Viewers> viewers_;
  std::vector<Packet> packets_;
  std::map<net::Connection, Stream> streams_;
};

}  // namespace myriad
