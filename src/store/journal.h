// Where each tick's inputs go before they are acknowledged or applied. A checkpoint and the journal after it give
// the same future.
#pragma once

#include <span>

#include "sim/mail.h"

namespace myriad {

class Journal {
 public:
  virtual ~Journal() = default;

  // Called for every tick in order, even one with no inputs. It does not wait for the disk.
  virtual void append(Tick tick, std::span<const Input> inputs) = 0;
  // Nothing up to this tick can be lost any more.
  virtual Tick durable_through() const = 0;
};

// For a world that lasts only as long as its process.
class NoJournal : public Journal {
 public:
  void append(Tick tick, std::span<const Input> /*inputs*/) override { last_ = tick; }
  Tick durable_through() const override { return last_; }

 private:
  Tick last_ = 0;
};

}  // namespace myriad
