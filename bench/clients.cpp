// The whole server, with its store and real sockets, holding a `settled` world in which every player is connected.
// A tick's time is all that the server's thread does from one tick to the next except wait. It is by the clock, and
// the load generator shares the machine, which must otherwise be idle.
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include "cli/figures.h"
#include "clients_load.h"
#include "frontier/scenarios/scenarios.h"
#include "import/refusal.h"
#include "net/web_server.h"
#include "server/logging.h"
#include "server/server.h"
#include "server/thread_pool.h"
#include "store/world_store.h"
#include "timed_network.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

struct Plan {
  int64_t players = 0;
  Tick warm_up_ticks = 0;
  Tick ticks = 0;
  Tick checkpoint_ticks = 0;  // More often than a server's default, so that they weigh on the percentile.
};

// Unlike resident memory, this falls when something is freed. The kernel's socket buffers are not in it.
double heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// Beside the build, since a temporary folder may be in memory, where a sync costs nothing.
struct DataFolder {
  DataFolder() = default;
  DataFolder(const DataFolder&) = delete;
  DataFolder& operator=(const DataFolder&) = delete;
  ~DataFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path = fmt::format("{}/build/bench-clients-{}", MYRIAD_SOURCE_DIR, getpid());
};

}  // namespace

Report clients(const Options& options) {
  const Plan plan = options.brief ? Plan{60, 0, 30, 15} : Plan{2000, 150, 600, 100};
  LoadGenerator crowd(static_cast<size_t>(plan.players));
  start_logging({.level = LogLevel::error});
  const std::unique_ptr<Parallel> threads = start_threads(2);
  const DataFolder data;
  const std::array games = {&frontier::game()};
  const auto create = [&] { return NewWorld{workload("settled", plan.players * frontier::march_army_size), {}}; };
  WorldStore store(
      data.path, games, create,
      {.checkpoint_ticks = plan.checkpoint_ticks, .rewind_ticks = {}, .backups = {}, .parallel = threads.get()});
  World& world = store.world();
  const SteadyClock clock;
  Metrics metrics;
  const auto sockets = net::start_web_server({.subprotocols = {std::string(protocol::binary_subprotocol)}});
  TimedNetwork network(*sockets);
  Server server(world, network, clock, store, metrics, {.accounts_file = data.path / "accounts.db"});
  const auto tick = [&] {
    for (const Tick before = world.tick(); world.tick() == before;) server.run_once();
    return !crowd.has_ended();
  };

  crowd.board().port = sockets->port();
  crowd.board().phase = LoadGenerator::Phase::playing;
  while (std::cmp_less(crowd.board().welcomed.load(), plan.players)) tick();
  for (Tick nth = 0; nth < plan.warm_up_ticks; ++nth) tick();

  crowd.board().phase = LoadGenerator::Phase::measured;
  const double start_ms = clock_ms(CLOCK_MONOTONIC);
  std::vector<double> busy_ms;
  std::vector<double> cpu_ms;
  double checkpoints = 0;
  for (Tick nth = 0; nth < plan.ticks; ++nth) {
    const Tick checkpointed = store.scribe().checkpointed_at();
    const double busy_before = clock_ms(CLOCK_MONOTONIC) - network.waited_ms();
    const double cpu_before = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    tick();
    busy_ms.push_back(clock_ms(CLOCK_MONOTONIC) - network.waited_ms() - busy_before);
    cpu_ms.push_back(clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_before);
    checkpoints += store.scribe().checkpointed_at() != checkpointed ? 1 : 0;
  }
  const double seconds = (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3;
  crowd.board().phase = LoadGenerator::Phase::lingering;

  // Just after a checkpoint, when the store holds no copies.
  for (const Tick before = store.scribe().checkpointed_at(); store.scribe().checkpointed_at() == before;) tick();
  const double bytes_joined = heap_bytes();
  crowd.board().phase = LoadGenerator::Phase::over;
  while (tick() || server.gateway().roster().players_online() != 0) {
  }
  const double bytes_left = heap_bytes();

  const LoadGenerator::Tally& tally = crowd.board().tally;
  if (tally.mismatches != 0 || tally.unanswered != 0)
    throw Refusal(
        fmt::format("clients: {} checksums failed, and {} orders had no answer", tally.mismatches, tally.unanswered));
  const auto count = [](auto number) { return static_cast<double>(number); };
  const Census census = Survey(world).census();
  const double period_ms = 1e3 / world.game().ticks_per_second;
  const double p99 = cli::percentile_of(busy_ms, 0.99);
  return {.peer_name = "the time between ticks",
          .unit = "ms for the 99th-percentile tick",
          .ours = p99,
          .peer = period_ms,
          .ratio = period_ms / p99,
          .figures = {{"units", count(census.entities)},
                      {"units_moving", count(census.moving)},
                      {"players", count(tally.connected)},
                      {"players_active", count(tally.active)},
                      {"connections_decoded", count(tally.decoding)},
                      {"ticks_per_second", count(plan.ticks) / seconds},
                      {"tick_ms_mean", cli::mean_of(busy_ms)},
                      {"tick_ms_most", cli::percentile_of(busy_ms, 1)},
                      {"server_cpu_ms_mean", cli::mean_of(cpu_ms)},
                      {"server_cpu_ms_p99", cli::percentile_of(cpu_ms, 0.99)},
                      {"generator_cpu_ms_mean", tally.cpu_seconds * 1e3 / count(plan.ticks)},
                      {"checkpoints", checkpoints},
                      {"orders", count(tally.orders)},
                      {"ack_ticks_p99", tally.ack_ms_p99 / period_ms},
                      {"ack_ticks_most", tally.ack_ms_most / period_ms},
                      {"checksums", count(tally.checksums)},
                      {"client_bytes_s", count(tally.bytes) / count(tally.connected) / seconds},
                      {"active_client_bytes_s", count(tally.active_bytes) / count(tally.active) / seconds},
                      {"memory_kb_per_client", (bytes_joined - bytes_left) / 1e3 / count(tally.connected)},
                      {"server_peak_mb", cli::peak_megabytes()}}};
}

}  // namespace myriad::bench
