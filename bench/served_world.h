// The whole server on two threads, with its store and real sockets, and a crowd connected to it. A tick's time is all
// that the server's thread does from one tick to the next except wait. It is by the clock, and the load generator
// shares the machine, which must otherwise be idle.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "benchmark.h"
#include "clients_load.h"
#include "net/web_server.h"
#include "server/server.h"
#include "store/sqlite/sqlite_store.h"
#include "timed_network.h"

namespace myriad::bench {

// Beside the build, since a temporary folder may be in memory, where a sync costs nothing.
struct DataFolder {
  DataFolder();
  DataFolder(const DataFolder&) = delete;
  DataFolder& operator=(const DataFolder&) = delete;
  ~DataFolder();

  std::filesystem::path accounts() const { return path / "accounts.db"; }

  std::filesystem::path path;
};

class ServedWorld {
 public:
  struct Measured {
    double seconds = 0;
    double tick_ms_p99 = 0;
    double cpu_ms_mean = 0;
    Figures figures;
  };

  ServedWorld(const DataFolder& data, LoadGenerator& crowd, const std::function<std::unique_ptr<Simulation>()>& create,
              std::optional<Tick> checkpoint_ticks, ReplicationMode mode);

  const Simulation& world() { return store_.world(); }
  // Gives an operator's inputs before each tick.
  void supply_with(std::function<std::vector<Input>()> supplier) { supplier_ = std::move(supplier); }
  // For work that stands in for the load generator's, and is not timed.
  void before_each_tick(std::function<void()> work) { untimed_work_ = std::move(work); }
  // Those who are connected.
  std::vector<Player> players();

  // In this order.
  void admit(size_t players, Tick warm_up_ticks);
  void run(Tick ticks);
  Measured measure(Tick ticks);
  void run_to_checkpoint();
  // Throws if a checksum failed or an order had no answer.
  const LoadGenerator::Tally& dismiss();

 private:
  // False once the crowd has gone.
  bool tick();

  LoadGenerator& crowd_;
  std::unique_ptr<Parallel> threads_;
  SqliteStore store_;
  SteadyClock clock_;
  Metrics metrics_;
  std::unique_ptr<net::WebServer> sockets_;
  TimedNetwork network_;
  Server server_;
  std::function<std::vector<Input>()> supplier_;
  std::function<void()> untimed_work_;
  double untimed_ms_ = 0;
  double untimed_cpu_ms_ = 0;
};

}  // namespace myriad::bench
