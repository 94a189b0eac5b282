// An entity that enters a world from outside its rules: it is imported, or an operator grants it. Its kind may have
// `void arrived(Arrival&)`, which adapts its state to this world and notifies any service that tracks it.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "myriad/sim/world.h"

namespace myriad {

struct FarMessage;

class Arrival {
 public:
  // For the engine. `origin` is the world that the entity's state was made in.
  Arrival(const World& world, const World& origin, const Head& self, Id holder, bool is_root,
          std::vector<FarMessage>& sent)
      : world_(world), origin_(origin), self_(self), holder_(holder), is_root_(is_root), sent_(sent) {}

  // Its id, position and owner in this world.
  const Head& self() const { return self_; }
  // The container that it arrives in, or none.
  Id holder() const { return holder_; }
  // False if it comes inside another entity, or on another's inner map, and so has the surroundings that it had.
  bool is_root() const { return is_root_; }
  // Converts a tick of its old world to one of this world. What is past stays past, and zero stays zero.
  Tick tick_for(Tick old) const {
    return old <= origin_.tick() ? std::min(old, std::max<Tick>(world_.tick(), 1))
                                 : old - origin_.tick() + world_.tick();
  }
  // This world's map.
  const Terrain& terrain() const { return world_.terrain(); }
  // This world's settings.
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(world_.charter().settings.data());
  }
  // Its old world's settings, which its indices refer to.
  template <class Settings>
  const Settings& origin_settings() const {
    return *static_cast<const Settings*>(origin_.charter().settings.data());
  }

  // Cancels the whole import or grant. The operator is told the first reason.
  void refuse(std::string reason);
  // Whether it has been cancelled, and why.
  bool refused() const { return !refusal_.empty(); }
  const std::string& refusal() const { return refusal_; }
  // Converts an index into one of its old world's lists to that of the entry with the same `name` here, or refuses.
  template <class Number, class List>
  void match_by_name(Number& number, const List& old_list, const List& list) {
    if (number >= old_list.size()) return refuse("it names something that its own world lacks");
    const auto& name = old_list[number].name;
    const auto found = std::ranges::find_if(list, [&](const auto& entry) { return entry.name == name; });
    if (found == list.end()) return refuse("this world has no \"" + std::string(name) + "\"");
    number = static_cast<Number>(found - list.begin());
  }
  // Sends a message from the entity, which arrives on the entity's first tick.
  template <class Message>
  void send_far(Id to, Message message) {
    add_far_message(to, Value::of(std::move(message)));
  }

 private:
  void add_far_message(Id to, Value body);

  const World& world_;
  const World& origin_;
  const Head& self_;
  Id holder_;
  bool is_root_;
  std::vector<FarMessage>& sent_;
  std::string refusal_;
};

}  // namespace myriad
