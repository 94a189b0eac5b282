// One process's gateway, sequencer and worker, paced by a clock. When a tick overruns, the world slows down;
// no tick is ever skipped.
#pragma once

#include "server/gateway/gateway.h"

namespace myriad {

class Server {
 public:
  Server(Simulation& world, net::Network& network, const Clock& clock, Journal& journal, Metrics& metrics,
         const GatewayOptions& options = {});

  // Waits for the network no longer than until the next tick, handles what came, and runs the tick if it is due.
  void run_once();

  // Replaces `run_once` where something else keeps the time, and calls `run_tick`.
  void poll(Clock::Time longest_wait);
  void run_tick(SealedTick sealed);

  // For an operator's inputs, which are journaled like any others. Returns the tick on which they will land.
  Tick submit(std::vector<Input> inputs) { return sequencer_.submit(std::move(inputs)); }

  const Worker& worker() const { return worker_; }
  Gateway& gateway() { return gateway_; }

 private:
  Clock::Time longest_wait() const;
  void handle_events(Clock::Time longest_wait);

  net::Network& network_;
  const Clock& clock_;
  Journal& journal_;
  Metrics& metrics_;
  Sequencer sequencer_;
  Worker worker_;
  Gateway gateway_;
  Clock::Time period_;
  Clock::Time next_tick_at_;
  Clock::Time sealed_at_{};
  Clock::Time next_incident_report_at_{};
};

}  // namespace myriad
