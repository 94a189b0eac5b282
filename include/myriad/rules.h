// The rules of entities. A kind's `step` receives a `Turn`: what one entity can see and do on one tick.
// Lengths are in steps, 256 to a tile. See docs/authors/rules.md.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "myriad/fixed/angle.h"
#include "myriad/fixed/random.h"
#include "myriad/nav/footprint.h"
#include "myriad/schema/result.h"
#include "myriad/sim/arrival.h"
#include "myriad/sim/look.h"
#include "myriad/sim/places.h"
#include "myriad/sim/validator.h"
#include "myriad/sim/view.h"
#include "myriad/terrain/map.h"

namespace myriad {

// The most near messages, timers and spawns that one entity may have pending, and the most far messages that it may
// send on one tick. A reliable or secret message counts as far. Sending returns false past the limit, and for a
// message that the entity may not send.
inline constexpr size_t most_messages_per_entity = 64;
// The most follow-ups that one entity may send itself on one tick.
inline constexpr size_t most_follow_ups = 32;

class ServiceTurn;

// Adds actions to the queries of `View`. A rule changes its own state directly, and everything else through this.
class Turn : public View {
 public:
  // The tick that is being computed.
  Tick tick() const { return tick_; }
  // Random numbers for this entity on this tick. Each `purpose` gives a separate sequence.
  Random random(uint64_t purpose) const { return Random(seed_, tick_, self().id, purpose); }
  // A claimant's number in this tick's lottery for a prize. Every entity that asks gets the same one.
  uint64_t lot(Id claimant, Id prize) const { return hash_of(seed_, tick_, claimant, prize); }
  // The messages that arrive on this tick, in order of sender: ascending on even ticks, and descending on odd ones.
  std::span<const Mail> inbox() const { return inbox_; }

  // The container that it is in, or none.
  Id holder() const { return holder_; }
  // The inner map that it stands on, or null.
  virtual const Chart* map() = 0;
  // Its container, or the keeper of its inner map, as an address for `send_far`. The world itself is none.
  Id place();

  // Moves by at most the game's longest step. It ignores the terrain: see `GroundWindow::slide`.
  void move_to(Point at) { next_->at = self().at + at_most(at - self().at, longest_step_); }
  // Moves straight at the goal, by under a tile, sliding along obstacles. False once it has arrived or is stuck.
  bool walk_toward(Point goal, int32_t speed, int32_t half_width = steps_per_tile / 4);
  // A random point within the radius and the game's reach where that footprint fits; its own, if it finds none.
  Point open_spot(int32_t radius, uint64_t purpose = 0, int32_t half_width = steps_per_tile / 4) const;
  // Stops its updates until a message or a timer arrives or, outside a container, the kind's `wakes` returns true.
  void sleep() { next_->idle = true; }
  // Removes it at the end of the tick. What it has sent is still delivered.
  virtual void die() = 0;

  // Sends a near message to an entity that a query found. It arrives on the next tick.
  template <class Message>
  bool send(const Head& to, Message message) {
    return post_near(to.id, Value::of(std::move(message)));
  }
  // Sets a timer: a message to itself, after at least one tick.
  template <class Message>
  bool remind(uint32_t after_ticks, Message message) {
    return post_timer(std::max(after_ticks, 1U), Value::of(std::move(message)));
  }
  // Sends a far message to any entity or service. It arrives after the game's far delay, if its recipient still exists.
  template <class Message>
  bool send_far(Id to, Message message) {
    return post_far({to}, Value::of(std::move(message)));
  }
  // Sends a message described with `request()`, as `send_far` does. Returns the number that the reply will carry, or
  // zero if it was not sent.
  template <class Request>
  uint64_t ask(Id to, Request message) {
    const uint64_t number = message.request = tick_ * most_messages_per_entity + far_messages_sent_;
    return send_far(to, std::move(message)) ? number : 0;
  }
  // Answers one, with a message described with `reply()`.
  template <class Reply>
  bool reply(const Mail& request, Reply message) {
    message.reply_to = request.request();
    because(request);
    return send_far(request.sender, std::move(message));
  }
  // Sends a follow-up to its own `hear`, which runs on this tick, once the sending function has returned.
  template <class Message>
  bool echo_back(Message message) {
    return post_follow_up(Value::of(std::move(message)));
  }
  // For `myriad trace`: this mail is why it sends its next message, or dies.
  void because(const Mail& mail) { because_ = mail.body; }

  // Moves entities between places after the far delay, all or none. The answer is `Moved` or `Barred`.
  bool transfer(std::vector<Passage> passages);
  // Creates an inner map that this entity keeps. The answer is `MapOpened` or `Barred`.
  bool open_map(OpenMap plan) { return post_far({}, Value::of(std::move(plan))); }
  // Empties and removes that map. The answer is `MapClosed` or `Barred`.
  bool close_map(CloseMap terms = {}) { return post_far({}, Value::of(terms)); }

  // Creates an entity on the next tick, as near to the point as reach allows. Returns its id; or none past the limit,
  // or inside a container.
  template <class State>
  Id spawn(const State& state, Point at, Player owner) {
    return post_spawn(Value::of(state), at, owner);
  }
  // In space, the new entity appears wherever its body says.
  template <HasBody State>
  Id spawn(const State& state, Player owner) {
    return post_spawn(Value::of(state), {}, owner);
  }
  // Creates an entity anywhere, after the far delay.
  template <class State>
  Id spawn_far(const State& state, Point at, Player owner) {
    return post_far_spawn(Value::of(state), at, owner);
  }

  // Marks tiles as built on, or frees them, after the far delay.
  bool set_built(TileRect area, bool built) { return post_far({}, Value::of(GroundEdit{area, built})); }
  // Turns these grounds into another, on the unbuilt tiles within a radius of under 16 tiles, after the far delay.
  bool repaint(Point centre, int32_t radius_tiles, GroundSet from, Ground to);

 protected:
  ~Turn() = default;

  virtual bool post_near(Id to, Value body) = 0;
  virtual bool post_timer(uint32_t after_ticks, Value body) = 0;
  virtual bool post_far(std::vector<Id> to, Value body) = 0;
  virtual bool post_follow_up(Value body) = 0;
  virtual Id post_spawn(Value state, Point at, Player owner) = 0;
  virtual Id post_far_spawn(Value state, Point at, Player owner) = 0;

  Tick tick_ = 0;
  uint64_t seed_ = 0;
  int32_t longest_step_ = 0;
  Head* next_ = nullptr;
  std::span<const Mail> inbox_;
  Id holder_ = Id::none;
  size_t far_messages_sent_ = 0;
  const Value* because_ = nullptr;
};

}  // namespace myriad
