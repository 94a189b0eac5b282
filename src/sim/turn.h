// One entity's tick: what its rule can see, and everything it can do besides changing its own state.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fixed/random.h"
#include "sim/view.h"

namespace myriad {

// Of near messages, timers and births together; and of far messages on one tick. Past it, sending returns false.
inline constexpr size_t most_messages_per_entity = 64;

class Turn : public View {
 public:
  Tick tick() const { return tick_; }
  Random random(uint64_t purpose) const { return Random(seed_, tick_, self().id, purpose); }
  // A claimant's number in this tick's lottery for a prize, the same whoever asks.
  uint64_t lot(Id claimant, Id prize) const { return hash_of(seed_, tick_, claimant, prize); }
  std::span<const Mail> inbox() const { return inbox_; }

  // Cut to the game's longest step. The engine does not look at the ground: see `GroundWindow::slide`.
  void move_to(Point at) { next_->at = self().at + at_most(at - self().at, game_->longest_step); }
  // Until a message, a timer or the kind's `wakes` says otherwise.
  void sleep() { next_->idle = true; }
  void die() { next_->gone = true; }

  // To an entity that a query found. It lands on the next tick.
  template <class Message>
  bool send(const Head& to, Message message) {
    return add_note(to.id, 1, Value::of(std::move(message)));
  }
  template <class Message>
  bool remind(uint32_t after_ticks, Message message) {
    return add_note(self().id, std::max(after_ticks, 1U), Value::of(std::move(message)));
  }
  // To any entity or service. It lands after the game's far delay, if its recipient is still there.
  template <class Message>
  bool send_far(Id to, Message message) {
    return add_letter({to}, Value::of(std::move(message)));
  }
  // It appears on the next tick, within reach. Returns its id, or none past the limit.
  template <class State>
  Id spawn(const State& state, Point at, Player owner) {
    return add_birth(Value::of(state), at, owner);
  }
  // In space it appears wherever its body says.
  template <HasBody State>
  Id spawn(const State& state, Player owner) {
    return add_birth(Value::of(state), {}, owner);
  }
  bool set_built(TileRect area, bool built) { return add_letter({}, Value::of(GroundEdit{area, built})); }

  // On the unbuilt tiles within the radius of a tile's centre. The radius is under 16 tiles.
  bool repaint(Point centre, int32_t radius_tiles, GroundSet from, Ground to);

 private:
  friend class RegionStepper;

  bool add_note(Id to, uint32_t after_ticks, Value body);
  bool add_letter(std::vector<Id> to, Value body);
  Id add_birth(Value state, Point at, Player owner);

  Tick tick_ = 0;
  uint64_t seed_ = 0;
  Head* next_ = nullptr;
  std::span<const Mail> inbox_;
  std::vector<Note> notes_;
  std::vector<Letter>* letters_ = nullptr;
  size_t letters_sent_ = 0;
};

}  // namespace myriad
