// Where a session plays: the persistent world (WorldHost), a match (Room), or a match on another
// gateway (RemoteRooms). Handlers reach each through this.
#pragma once

#include <functional>
#include <vector>

#include "protocol/session/messages.h"

namespace myriad {

struct Session;
class Viewers;
class Simulation;

class SessionHost {
 public:
  virtual ~SessionHost() = default;

  virtual protocol::Location location() const = 0;
  // True if the host has taken the request elsewhere, so that no handler here is to see it.
  virtual bool forward(Session& /*session*/, const protocol::Request& /*request*/) { return false; }
  // Null until a match starts.
  virtual const Simulation* world() const = 0;
  // The session's player in that world. Zero for a spectator.
  virtual Player player_of(const Session& session) const = 0;
  // The player whose view it may have. Zero for none.
  virtual Player view_of(const Session& session) const { return player_of(session); }
  // Whether it goes on while the world is paused.
  virtual bool has_own_clock() const = 0;
  // If not, its chat counts against the public limits, and is relayed to a cluster's other gateways.
  virtual bool has_private_chat() const = 0;
  // Who receives the speaker's chat.
  virtual std::vector<Session*> chat_audience(const Session& speaker, bool only_allies) const = 0;

  // Validates a command, and queues it for the next tick. Returns an Accepted or a Refused.
  virtual Value submit_command(const Session& session, const protocol::Request& command) = 0;
  // Whether a command that lands on this tick may be acknowledged now. If not, the host sees to that later.
  virtual bool can_acknowledge(Tick tick) const = 0;

  // For a handler's work that calls the game. False if the host has contained a crash in it.
  virtual bool run_game_code(const std::function<void()>& work) {
    work();
    return true;
  }

  // Null for a host that replicates state to nobody.
  virtual Viewers* viewers() = 0;
  // For binary sessions. A stream starts with the whole state, and goes on with each tick until it is stopped.
  virtual void start_stream(Session& session) = 0;
  virtual void stop_stream(const Session& session) = 0;

  // `permanently` is false when only the connection has gone, so the player may come back.
  virtual void leave(const Session& session, bool permanently) = 0;
};

}  // namespace myriad
