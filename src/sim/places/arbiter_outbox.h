// The arbiter's messages, which land on the tick in progress.
#pragma once

#include <utility>
#include <vector>

#include "sim/places/arbiter.h"
#include "sim/simulation.h"
#include "sim/tick/tracer.h"

namespace myriad {

class ArbiterOutbox {
 public:
  ArbiterOutbox(const Simulation& world, Arbitration& result) : world_(world), result_(result) {}

  // For a trace: the body of the message that those to come are answering, or null.
  void set_cause(const Value* cause) { cause_ = cause; }

  template <class Event>
  void send(Id to, Event event) {
    post({to}, Value::of(std::move(event)));
  }
  void publish(GroundLaid laid) { post({}, Value::of(std::move(laid))); }
  void notify(Player player, const Barred& barred) { result_.notices.push_back({player, Value::of(barred)}); }

 private:
  void post(std::vector<Id> to, Value body) {
    if (Tracer* tracer = world_.tracer()) tracer->posted(Id::none, world_.tick(), world_.tick(), body, to, cause_);
    result_.far_messages.push_back({{Id::none, world_.tick(), std::move(body), {}, 0}, std::move(to)});
  }

  const Simulation& world_;
  Arbitration& result_;
  const Value* cause_ = nullptr;
};

}  // namespace myriad
