// Messages in flight, and a tick's other output.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/sim/mail.h"

namespace myriad {

// What every message in flight has. A body that is a kind's state asks for a birth, of `owner`'s entity `at` a point.
struct PendingMessage {
  Id sender = Id::none;
  Tick due = 0;
  Value body;
  Point at;
  Player owner = 0;
};

// A near message, a timer or a birth. It is part of its sender's state until it is due.
struct NearMessage : PendingMessage {
  Id to = Id::none;
};

// A far message, to any number of entities and services.
struct FarMessage : PendingMessage {
  std::vector<Id> to;
};

// A far message from outside the simulation. It has no sender, and lands on the tick that it is sealed for.
using Input = FarMessage;

// A rule did what it may not, and was stopped. It is output, not state, and the same wherever that rule runs.
struct Incident {
  enum class Fault : uint8_t {
    endless_follow_ups,
    no_handler,
    forbidden_message,
    unregistered,
    invalid_message,
    out_of_range
  };

  Id culprit = Id::none;  // None for what ran between ticks: a command's check, `welcome` or a script.
  Fault fault = Fault::endless_follow_ups;
  std::string_view message;  // The name of the one that was not delivered, or of the type that was clamped.
  std::string detail = {};

  bool operator==(const Incident&) const = default;
  std::string text() const;
};

// Of each sender's frequent messages of one type, keeps the last. The inbox is in order of sender.
void merge_frequent(std::vector<Mail>& inbox);

// What a player is told and nobody else is. It is output, not state.
struct Notice {
  Player player = 0;
  Value body;
};

// Law 2: by sender, ascending on even ticks and descending on odd ones. Use with a stable sort.
constexpr bool read_first(Id a, Id b, Tick tick) { return tick % 2 == 0 ? a < b : b < a; }

}  // namespace myriad
