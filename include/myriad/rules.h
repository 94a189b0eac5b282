// One entity's tick: what its rule can see, and everything it can do besides changing its own state.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "myriad/fixed/random.h"
#include "myriad/sim/view.h"
#include "sim/mail/mail_checks.h"

namespace myriad {

// Of near messages, timers and births together; and of far messages on one tick. Past it, sending returns false.
inline constexpr size_t most_messages_per_entity = 64;

class Tracer;

class Turn : public View {
 public:
  Tick tick() const { return tick_; }
  Random random(uint64_t purpose) const { return Random(seed_, tick_, self().id, purpose); }
  // A claimant's number in this tick's lottery for a prize, the same whoever asks.
  uint64_t lot(Id claimant, Id prize) const { return hash_of(seed_, tick_, claimant, prize); }
  std::span<const Mail> inbox() const { return inbox_; }

  // What holds it, or none.
  Id holder() const { return holder_; }
  // The inner map that it stands on, or null.
  const Chart* map();
  // As an address: its holder, or its map's keeper. The world itself is none.
  Id place();

  // Cut to the game's longest step. The engine does not look at the ground: see `GroundWindow::slide`.
  void move_to(Point at) { next_->at = self().at + at_most(at - self().at, game_->longest_step); }
  // One step straight at the goal, sliding along what is in the way. False once it has arrived or is stuck.
  bool walk_toward(Point goal, int32_t speed, int32_t half_width = steps_per_tile / 4);
  // A random place within the radius and the game's reach where that footprint fits; its own, if it finds none.
  Point open_spot(int32_t radius, uint64_t purpose = 0, int32_t half_width = steps_per_tile / 4) const;
  // Until a message, a timer or the kind's `wakes` says otherwise.
  void sleep() { next_->idle = true; }
  void die();

  // To an entity that a query found. It lands on the next tick.
  template <class Message>
  bool send(const Head& to, Message message) {
    return send_near(to.id, Value::of(std::move(message)));
  }
  template <class Message>
  bool remind(uint32_t after_ticks, Message message) {
    return add_near_message(self().id, std::max(after_ticks, 1U), Value::of(std::move(message)));
  }
  // To any entity or service. It lands after the game's far delay, if its recipient is still there.
  template <class Message>
  bool send_far(Id to, Message message) {
    return add_far_message({to}, Value::of(std::move(message)));
  }
  // As `send_far`. Returns the number that the reply will carry, or zero past the limit.
  template <class Request>
  uint64_t ask(Id to, Request message) {
    const uint64_t number = message.request = tick_ * most_messages_per_entity + far_messages_sent_;
    return send_far(to, std::move(message)) ? number : 0;
  }
  template <class Reply>
  bool reply(const Mail& request, Reply message) {
    message.reply_to = request.request();
    because(request);
    return send_far(request.sender, std::move(message));
  }
  // To its own `hear`, on this tick: once the running handler has returned, and after those posted before.
  template <class Message>
  bool echo_back(Message message) {
    return add_follow_up(Value::of(std::move(message)));
  }
  // For a trace: this mail is why it sends its next message, or dies.
  void because(const Mail& mail) { because_ = mail.body; }

  // These three are settled after the far delay, and answered by `Moved`, `MapOpened`, `MapClosed` or `Barred`.
  bool transfer(std::vector<Passage> passages);
  bool open_map(OpenMap plan) { return add_far_message({}, Value::of(std::move(plan))); }
  bool close_map(CloseMap terms = {}) { return add_far_message({}, Value::of(terms)); }

  // Anywhere, after the far delay.
  template <class State>
  Id spawn_far(const State& state, Point at, Player owner) {
    return add_far_birth(Value::of(state), at, owner);
  }
  // It appears on the next tick, within reach. Returns its id; or none past the limit, and to a parent that is held.
  template <class State>
  Id spawn(const State& state, Point at, Player owner) {
    return add_birth(Value::of(state), at, owner);
  }
  // In space it appears wherever its body says.
  template <HasBody State>
  Id spawn(const State& state, Player owner) {
    return add_birth(Value::of(state), {}, owner);
  }
  bool set_built(TileRect area, bool built) { return add_far_message({}, Value::of(GroundEdit{area, built})); }

  // On the unbuilt tiles within the radius of a tile's centre. The radius is under 16 tiles.
  bool repaint(Point centre, int32_t radius_tiles, GroundSet from, Ground to);

 private:
  friend class RegionStepper;

  const Relocation* relocation_of(Id id) const;
  bool may_send(const Value& body);
  bool may_carry(Value& body, MailUse purpose);
  void trace(const PendingMessage& envelope, std::span<const Id> to);
  const Value* take_cause() { return because_ != nullptr ? std::exchange(because_, nullptr) : hearing_; }
  bool send_near(Id to, Value body);
  bool add_near_message(Id to, uint32_t after_ticks, Value body, MailUse purpose = MailUse::message);
  bool add_far_message(std::vector<Id> to, Value body) {
    return add_far_message(std::move(to), game_->far_delay, std::move(body));
  }
  bool add_far_message(std::vector<Id> to, uint32_t after_ticks, Value body, MailUse purpose = MailUse::message);
  bool add_follow_up(Value body);
  Id add_far_birth(Value state, Point at, Player owner);
  Id add_birth(Value state, Point at, Player owner);

  Tick tick_ = 0;
  uint64_t seed_ = 0;
  Head* next_ = nullptr;
  std::span<const Mail> inbox_;
  std::vector<NearMessage> near_messages_;
  std::vector<FarMessage>* far_messages_ = nullptr;
  size_t far_messages_sent_ = 0;
  Id holder_ = Id::none;
  const Atlas* atlas_ = nullptr;
  int32_t first_inner_row_ = 0;
  std::span<const Relocation> relocations_;
  std::vector<Value> follow_ups_;
  std::vector<Incident>* incidents_ = nullptr;
  Tracer* tracer_ = nullptr;
  const Value* because_ = nullptr;
  const Value* hearing_ = nullptr;
};

}  // namespace myriad
