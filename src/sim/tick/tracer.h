// Gives every message its cause while a world is replayed. A world that has no tracer keeps none of this, and a tracer
// changes nothing in the world. See docs/authors/rules.md for what counts as a cause.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/mail/mail.h"

namespace myriad {

// A longer chain, such as a timer that sets itself again, starts afresh.
inline constexpr size_t longest_chain = 64;

struct Cause {
  enum class Sort : uint8_t {
    command,
    message,
    untraced  // It came from outside, or was sent before the tracing began.
  };

  Sort sort = Sort::message;
  Tick tick = 0;  // When it was sent; if untraced, when it landed.
  Id sender = Id::none;
  Player player = 0;  // Of a command.
  std::vector<Id> to = {};
  Value body = {};
  std::shared_ptr<const Cause> earlier = {};
  size_t depth = 0;
};

// The world must run on one thread.
class Tracer {
 public:
  struct Death {
    Id id = Id::none;
    Tick tick = 0;
    std::shared_ptr<const Cause> cause;
  };

  // Only this entity's death is kept. With none, the latest is.
  explicit Tracer(Id subject = Id::none) : subject_(subject) {}

  // Its id is none until there has been one.
  const Death& death() const { return death_; }
  // The order that it is under, or else its birth. Null if it has had neither.
  std::shared_ptr<const Cause> standing_order_of(Id id) const;

  // The rest is for the engine. `because` is the body of a message that is landing, or null for the default.

  void commanded(Player player, Tick tick, const Value& command, std::span<const Input> inputs);
  void turn_begins(Id id, Tick tick, std::span<const Mail> inbox);
  void posted(Id sender, Tick tick, Tick due, const Value& body, std::span<const Id> to, const Value* because);
  void born(Id child, const Value& state);
  void died(Id id, Tick tick, const Value* because);

 private:
  using Link = std::shared_ptr<const Cause>;

  Link link_to(const Value* body) const;
  Link default_cause(Id sender, Id recipient) const;
  Link remember(Cause cause, Tick due);

  Id subject_;
  Death death_;
  // By the address of its body, which the cause keeps alive.
  std::unordered_map<const void*, Link> in_flight_;
  std::multimap<Tick, const void*> landings_;
  // For an entity, by its own id and none. For a service, by each id that the order names and the service's.
  std::map<std::pair<Id, Id>, Link> standing_;
  Link last_mail_;
};

}  // namespace myriad
