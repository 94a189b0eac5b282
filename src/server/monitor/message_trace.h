// The messages that one entity or service gets and sends, noted tick by tick in a running world. It only reads the
// world between ticks, so it costs nothing until someone asks and works with any number of threads.
#pragma once

#include <cstdint>
#include <deque>

#include "sim/simulation.h"

namespace myriad {

class MessageTrace {
 public:
  static constexpr size_t most_lines = 200;

  struct Line {
    Tick lands = 0;
    Id sender = Id::none;  // None for an input.
    Id to = Id::none;      // The subject if it is among the recipients, and otherwise the first.
    size_t recipients = 1;
    bool far = false;
    Value body;
  };

  explicit MessageTrace(Id subject = Id::none) : subject_(subject) {}

  Id subject() const { return subject_; }
  // The latest, oldest first.
  const std::deque<Line>& lines() const { return lines_; }
  // Call after every tick. It notes the far messages that have just landed, and the near ones that are about to.
  void follow(const Simulation& world);

 private:
  void add(Line line);

  Id subject_;
  Tick followed_ = 0;
  std::deque<Line> lines_;
};

}  // namespace myriad
