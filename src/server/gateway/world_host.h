// The persistent world, as its sessions see it. Their commands go to the sequencer, and its ticks come back to them.
#pragma once

#include <string_view>
#include <vector>

#include "protocol/map/briefing_sender.h"
#include "server/sequencer.h"
#include "server/session/viewers.h"

namespace myriad {

class WorldHost final : public SessionHost {
 public:
  WorldHost(const SessionContext& context, Sequencer& sequencer, const Simulation& world, Replicator& replicator);

  protocol::Location location() const override { return protocol::Location::world; }
  bool has_own_clock() const override { return false; }
  bool has_private_chat() const override { return false; }
  const Simulation* world() const override { return &world_; }
  Player player_of(const Session& session) const override { return session.player; }
  std::vector<Session*> chat_audience(const Session& speaker, bool only_allies) const override;
  Value submit_command(const Session& session, const protocol::Request& command) override;
  bool can_acknowledge(Tick tick) const override { return tick <= world_.tick(); }
  Viewers* viewers() override { return &viewers_; }
  void start_stream(Session& session) override { viewers_.add(session); }
  void stop_stream(const Session& session) override { viewers_.remove(session); }
  void leave(const Session& session, bool permanently) override;

  // More is waiting than one tick can bring, so the world is paused.
  bool is_backed_up() const;
  // Has the game give the player their first entities, if they have none. Returns the tick by which they will exist.
  Tick spawn(Player player, std::string_view ticket);
  // The sessions of the player's allies, wherever they are.
  std::vector<Session*> allies_of(Player player) const;
  // Sends what has changed in the session's briefing.
  void send_briefing(Session& session);
  // Sends each session the notices of the tick that has just run, and its briefing if that is due.
  void after_tick();

 private:
  SessionContext context_;
  Sequencer& sequencer_;
  const Simulation& world_;
  Viewers viewers_;
  PerSession<protocol::BriefingSender> briefings_;
  PerSession<Tick> last_command_ticks_;
};

}  // namespace myriad
