// An entity that enters a world from outside its rules: it is imported, or an operator grants it. Its kind may have
// `void arrived(Arrival&)`, which fits its state to this world and tells whichever services keep count of it.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

class Arrival {
 public:
  // `origin` is the world that its state was made in.
  Arrival(const Simulation& world, const Simulation& origin, const Head& self, Id holder, bool is_root)
      : world_(world), origin_(origin), self_(self), holder_(holder), is_root_(is_root) {}

  const Head& self() const { return self_; }
  Id holder() const { return holder_; }
  // False if it comes inside another, or on another's map, and so has the surroundings that it had.
  bool is_root() const { return is_root_; }
  // This world's tick for one of its old world's. What is past stays past, and zero stays zero.
  Tick tick_for(Tick old) const {
    return old <= origin_.tick() ? std::min(old, std::max<Tick>(world_.tick(), 1))
                                 : old - origin_.tick() + world_.tick();
  }
  const Terrain& terrain() const { return world_.terrain(); }
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(world_.charter().settings.data());
  }
  // Those that its indices refer to.
  template <class Settings>
  const Settings& origin_settings() const {
    return *static_cast<const Settings*>(origin_.charter().settings.data());
  }

  // Keeps the first reason. Nothing arrives, and nothing is sent.
  void refuse(std::string reason);
  // Turns a place in a list of its old world's into that of the entry with the same `name` in this world's, or refuses.
  template <class Number, class List>
  void match_by_name(Number& number, const List& old_list, const List& list) {
    if (number >= old_list.size()) return refuse("it names something that its own world lacks");
    const auto& name = old_list[number].name;
    const auto found = std::ranges::find_if(list, [&](const auto& entry) { return entry.name == name; });
    if (found == list.end()) return refuse("this world has no \"" + std::string(name) + "\"");
    number = static_cast<Number>(found - list.begin());
  }
  bool refused() const { return !refusal_.empty(); }
  // From the entity. It lands on the first tick that the entity is there.
  template <class Message>
  void send_far(Id to, Message message) {
    add_far_message(to, Value::of(std::move(message)));
  }

  // Runs the kind's `arrived` and then its `validate` on the state. Returns what it sent, or the refusal.
  Result<std::vector<FarMessage>> admit(size_t kind, void* state);

 private:
  void add_far_message(Id to, Value body);

  const Simulation& world_;
  const Simulation& origin_;
  const Head& self_;
  Id holder_;
  bool is_root_;
  std::string refusal_;
  std::vector<FarMessage> far_messages_;
};

// The inputs by which an operator grants an entity: its birth, and what it sends on arriving.
Result<std::vector<Input>> grant_inputs(const Simulation& world, const Value& state, const Head& head);

}  // namespace myriad
