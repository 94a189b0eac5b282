// One room: its settings, and its stages from gathering to the score. It is the host of the sessions in it. Roster has
// its seats, and Match the game that they play. The protocol calls its owner the "host".
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/match/match.h"
#include "server/relay/relay_messages.h"

namespace myriad {

class Room final : public SessionHost {
 public:
  static constexpr std::chrono::minutes time_open_after_match{10};
  static constexpr uint32_t pauses_per_seat = 3;
  static constexpr std::chrono::seconds longest_pause{120};

  Room(const RoomContext& context, std::string code, Player owner, std::string address);
  // Goes on with a match from the journal.
  static Result<std::unique_ptr<Room>> recover(const RoomContext& context, const JournaledMatch& journaled);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  protocol::Location location() const override { return protocol::Location::room; }
  bool has_own_clock() const override { return true; }
  bool has_private_chat() const override { return true; }
  const Simulation* world() const override { return match_ ? match_->world() : nullptr; }
  Player player_of(const Session& session) const override { return roster_.seat_of(session.player); }
  Player view_of(const Session& session) const override { return roster_.view_of(session.player); }
  std::vector<Session*> chat_audience(const Session& speaker, bool only_allies) const override;
  Value submit_command(const Session& session, const protocol::Request& command) override;
  bool can_acknowledge(Tick tick) const override { return !match_ || match_->can_acknowledge(tick); }
  bool run_game_code(const std::function<void()>& work) override { return match_ && match_->guarded(work); }
  Viewers* viewers() override { return match_ ? match_->viewers() : nullptr; }
  void start_stream(Session& session) override;
  void stop_stream(const Session& session) override;
  void leave(const Session& session, bool permanently) override;

  const std::string& code() const { return code_; }
  // These two are of the player who made it.
  const std::string& address() const { return address_; }
  const std::string& site() const { return site_; }
  protocol::RoomStage stage() const { return stage_; }
  bool is_listed_for(Player player) const { return settings_.listed || roster_.seat_of(player) != 0; }
  protocol::RoomList::Room summary(Player asker) const;
  RoomAdvert advert() const;

  MaybeRefused configure(Player asker, const protocol::RoomSetup& setup);
  MaybeRefused check_join(const Session& session, bool watch) const;
  // Takes the session out of its present host.
  void join(Session& session, bool watch);
  MaybeRefused take_seat(const Session& session, const protocol::TakeSeat& request);
  MaybeRefused allow_watching(Player player, bool allowed);
  MaybeRefused watch(Player player, Player seat);
  MaybeRefused check_start(Player asker) const;
  MaybeRefused start();
  MaybeRefused pause(Player player, bool paused);
  // False if the session must leave.
  bool receive_desync_dump(Session& session, const protocol::DesyncDump& dump);

  // Answers the commands that have become durable.
  void acknowledge();
  // False once the room should close.
  bool apply_timeouts();
  bool is_running() const;
  // Touches nothing outside the match, so rooms may step at once. `publish` follows.
  void step() { match_->step(); }
  void publish();
  // For a server that is stopping. The match goes on at the next start if it is journaled, and otherwise ends.
  void stop();
  // Returns its members to the lobby. Call before destroying it.
  void close();

 private:
  MaybeRefused validate(Player asker, const protocol::RoomSetup& setup) const;
  bool is_lockstep() const;
  void begin_match(std::unique_ptr<LockstepSimulation> simulation, Tick journaled_tick);
  void end_match(protocol::MatchEnding ending);
  // After any change to who sits or watches where: tells everyone, and sends each what they may now see.
  void on_roster_changed();
  std::string saved_state() const;
  void enter_stage(protocol::RoomStage stage);
  void broadcast_state();

  const RoomContext& context_;
  std::string code_;
  std::string address_;
  std::string site_;
  Player owner_;
  protocol::RoomSettings settings_;
  protocol::RoomStage stage_ = protocol::RoomStage::gathering;
  Clock::Time stage_began_at_;
  Clock::Time last_left_at_;
  Roster roster_;
  std::optional<Match> match_;
  Player paused_by_ = 0;  // A seat.
  Clock::Time paused_at_{};
  bool owes_a_tick_ = false;  // Even if it is paused.
  Value score_;
};

}  // namespace myriad
