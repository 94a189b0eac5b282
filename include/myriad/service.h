// One service's tick. A service belongs to a player, lives at no position, and runs only when it has mail.
// It sees no entities: what it knows of them, they have told it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "myriad/fixed/random.h"
#include "myriad/game.h"
#include "myriad/nav/navigator.h"

namespace myriad {

class Tracer;

class ServiceTurn {
 public:
  Tick tick() const { return tick_; }
  uint32_t far_delay() const { return far_delay_; }
  Player player() const { return player_of(id_); }
  Random random(uint64_t purpose) const { return Random(seed_, tick_, id_, purpose); }
  std::span<const Mail> inbox() const { return inbox_; }
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(settings_);
  }
  const Terrain& terrain() const { return *terrain_; }
  Navigator& navigator() const { return *navigator_; }

  // One far message, however many it goes to.
  template <class Message>
  void send_far(std::vector<Id> to, Message message) {
    post({{id_, tick_ + far_delay_, Value::of(std::move(message)), {}, 0}, std::move(to)});
  }
  // Returns the number that the reply will carry.
  template <class Request>
  uint64_t ask(Id to, Request message) {
    const uint64_t number = message.request = (tick_ << 24U) + requests_++;
    send_far({to}, std::move(message));
    return number;
  }
  template <class Reply>
  void reply(const Mail& request, Reply message) {
    message.reply_to = request.request();
    because(request);
    send_far({request.sender}, std::move(message));
  }
  // For a trace: this mail is why it sends its next message.
  void because(const Mail& mail) { because_ = mail.body; }
  // As an entity's. It is ignored if it has more than `most_passages`.
  void transfer(std::vector<Passage> passages) {
    if (passages.size() <= most_passages) send_far({}, Transfer{std::move(passages)});
  }
  template <class Message>
  void remind(uint32_t after_ticks, Message message) {
    post({{id_, tick_ + std::max(after_ticks, 1U), Value::of(std::move(message)), {}, 0}, {id_}});
  }
  // Anywhere on the map, after the far delay.
  template <class State>
  Id spawn(const State& state, Point at, Player owner) {
    const Id child = derive_id(id_, tick_, births_++);
    post({{id_, tick_ + far_delay_, Value::of(state), at, owner}, {child}}, true);
    return child;
  }
  template <HasBody State>
  Id spawn(const State& state, Player owner) {
    return spawn(state, {}, owner);
  }
  // Replaces the player's record for everyone at once, after the far delay.
  template <class Record>
  void publish(Record record) {
    send_far({service_id<Record>(player())}, std::move(record));
  }
  // To the player's connections, if there are any.
  template <class Message>
  void tell(Message message) {
    add_notice(Value::of(std::move(message)));
  }

 private:
  friend class ServiceStepper;

  void post(FarMessage far_message, bool birth = false);
  void add_notice(Value body);

  const Game* game_ = nullptr;
  Id id_ = Id::none;
  Tick tick_ = 0;
  uint64_t seed_ = 0;
  uint32_t far_delay_ = 0;
  uint32_t births_ = 0;
  uint32_t requests_ = 0;
  const void* settings_ = nullptr;
  const Terrain* terrain_ = nullptr;
  Navigator* navigator_ = nullptr;
  std::span<const Mail> inbox_;
  std::vector<FarMessage>* far_messages_ = nullptr;
  std::vector<Notice>* notices_ = nullptr;
  std::vector<Incident>* incidents_ = nullptr;
  Tracer* tracer_ = nullptr;
  const Value* because_ = nullptr;
};

}  // namespace myriad
