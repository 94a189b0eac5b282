// The whole server on two threads, with a world of Drift, real sockets and no store. A tick's time is all that the
// server's thread does from one tick to the next except wait.
#pragma once

#include <memory>

#include "net/web_server.h"
#include "protocol/session/frames.h"
#include "server/server.h"
#include "server/thread_pool.h"
#include "timed_network.h"

namespace myriad::bench {

class ServedSpace {
 public:
  explicit ServedSpace(std::unique_ptr<Simulation> world) : world_(std::move(world)) { world_->run_on(*threads_); }

  const Simulation& world() const { return *world_; }
  uint16_t port() const { return sockets_->port(); }
  // Returns its milliseconds.
  double tick() {
    const double before = clock_ms(CLOCK_MONOTONIC) - network_.waited_ms();
    for (const Tick was = world_->tick(); world_->tick() == was;) server_.run_once();
    return clock_ms(CLOCK_MONOTONIC) - network_.waited_ms() - before;
  }

 private:
  std::unique_ptr<Parallel> threads_ = start_threads(2);
  std::unique_ptr<Simulation> world_;
  SteadyClock clock_;
  Metrics metrics_;
  NoJournal journal_;
  std::unique_ptr<net::WebServer> sockets_ =
      net::start_web_server({.subprotocols = {std::string(protocol::binary_subprotocol)}});
  TimedNetwork network_{*sockets_};
  Server server_{*world_, network_, clock_, journal_, metrics_};
};

}  // namespace myriad::bench
