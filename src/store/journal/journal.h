// Where each tick's inputs go before they are acknowledged or applied. A checkpoint and the journal after it give
// the same future.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/mail/mail.h"

namespace myriad {

class Simulation;

// A command that has been applied: the latest of a client's numbered requests. A resent one is known by this.
struct AppliedRequest {
  Player player = 0;
  uint64_t client = 0;
  uint64_t request = 0;
  Tick tick = 0;
  std::string earlier =
      {};  // The requests before it that were applied too, as store/journal/applied_requests.h packs them.
};

class Journal {
 public:
  virtual ~Journal() = default;

  // Called for every tick in order, even one with no inputs. It does not wait for the disk.
  virtual void append(Tick tick, std::span<const Input> inputs, std::span<const AppliedRequest> requests) = 0;
  // In place of `append`, for a tick that nobody sees or has asked for. It may run at once, and is saved with a later
  // one. False if it must be appended after all.
  virtual bool defer(Tick /*tick*/, std::span<const Input> /*inputs*/) { return false; }
  // Nothing up to this tick can be lost any more.
  virtual Tick durable_through() const = 0;
  // Called when a tick has run, before the next is appended: the moment at which to take a checkpoint.
  virtual void applied(const Simulation& /*world*/) {}
  // The applied requests of each recent client, as found when the journal was opened.
  virtual std::vector<AppliedRequest> recovered_requests() const { return {}; }
};

// For a world that lasts only as long as its process.
class NoJournal : public Journal {
 public:
  void append(Tick tick, std::span<const Input> /*inputs*/, std::span<const AppliedRequest> /*requests*/) override {
    last_ = tick;
  }
  Tick durable_through() const override { return last_; }

 private:
  Tick last_ = 0;
};

}  // namespace myriad
