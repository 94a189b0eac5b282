// Services: per-player state and logic with no position, such as a path planner or an economy.
// See docs/authors/rules.md#services-and-records.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "myriad/nav/navigator.h"
#include "myriad/rules.h"

namespace myriad {

// What one service can see and do on one tick. It runs only when it has mail, and cannot query entities.
class ServiceTurn {
 public:
  // The tick that is being computed.
  Tick tick() const { return tick_; }
  // How many ticks a far message takes.
  uint32_t far_delay() const { return far_delay_; }
  // Whose service this is.
  Player player() const { return player_of(id_); }
  // Random numbers for this service on this tick. Each `purpose` gives a separate sequence.
  Random random(uint64_t purpose) const { return Random(seed_, tick_, id_, purpose); }
  // The messages that arrive on this tick, ordered as an entity's are.
  std::span<const Mail> inbox() const { return inbox_; }
  // The type must be the one given to `Game::set_settings` or `set_balance`.
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(settings_);
  }
  // The whole map.
  const Terrain& terrain() const { return *terrain_; }
  // Finds paths over it.
  Navigator& navigator() const { return *navigator_; }

  // Sends one far message to any number of entities and services.
  template <class Message>
  void send_far(std::vector<Id> to, Message message) {
    post(std::move(to), far_delay_, Value::of(std::move(message)));
  }
  // Sends a request. Returns the number that the reply will carry.
  template <class Request>
  uint64_t ask(Id to, Request message) {
    const uint64_t number = message.request = (tick_ << 24U) + requests_++;
    send_far({to}, std::move(message));
    return number;
  }
  // Answers a request that came by `ask`.
  template <class Reply>
  void reply(const Mail& request, Reply message) {
    message.reply_to = request.request();
    because(request);
    send_far({request.sender}, std::move(message));
  }
  // For `myriad trace`: this mail is why it sends its next message.
  void because(const Mail& mail) { because_ = mail.body; }
  // As `Turn::transfer`. It is ignored if it has more than `most_passages`.
  void transfer(std::vector<Passage> passages) {
    if (passages.size() <= most_passages) send_far({}, Transfer{std::move(passages)});
  }
  // Sets a timer: a message to itself, after at least one tick.
  template <class Message>
  void remind(uint32_t after_ticks, Message message) {
    post({id_}, std::max(after_ticks, 1U), Value::of(std::move(message)));
  }
  // Creates an entity anywhere on the map, after the far delay. Returns its id.
  template <class State>
  Id spawn(const State& state, Point at, Player owner) {
    return post_spawn(Value::of(state), at, owner);
  }
  // In space, the new entity appears wherever its body says.
  template <HasBody State>
  Id spawn(const State& state, Player owner) {
    return spawn(state, {}, owner);
  }
  // Replaces the player's record for everyone at once, after the far delay.
  template <class Record>
  void publish(Record record) {
    send_far({service_id<Record>(player())}, std::move(record));
  }
  // Sends a notice to the player's clients, if any are connected.
  template <class Message>
  void tell(Message message) {
    post_notice(Value::of(std::move(message)));
  }

 protected:
  ~ServiceTurn() = default;

  virtual void post(std::vector<Id> to, uint32_t after_ticks, Value body) = 0;
  virtual Id post_spawn(Value state, Point at, Player owner) = 0;
  virtual void post_notice(Value body) = 0;

  Id id_ = Id::none;
  Tick tick_ = 0;
  uint64_t seed_ = 0;
  uint32_t far_delay_ = 0;
  uint32_t requests_ = 0;
  const void* settings_ = nullptr;
  const Terrain* terrain_ = nullptr;
  Navigator* navigator_ = nullptr;
  std::span<const Mail> inbox_;
  const Value* because_ = nullptr;
};

}  // namespace myriad
