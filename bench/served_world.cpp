#include "served_world.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/refusal.h"
#include "cli/figures.h"
#include "frontier/frontier.h"
#include "server/thread_pool.h"

namespace myriad::bench {

DataFolder::DataFolder() : path(fmt::format("{}/build/bench-data-{}", MYRIAD_SOURCE_DIR, getpid())) {}

DataFolder::~DataFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

ServedWorld::ServedWorld(const DataFolder& data, LoadGenerator& crowd,
                         const std::function<std::unique_ptr<Simulation>()>& create,
                         std::optional<Tick> checkpoint_ticks, ReplicationMode mode)
    : crowd_(crowd),
      threads_(start_threads(2)),
      store_(data.path, std::array{&frontier::game()}, [&] { return NewWorld{create(), {}}; },
             {.checkpoint_ticks = checkpoint_ticks, .rewind_ticks = {}, .backups = {}, .parallel = threads_.get()}),
      sockets_(net::start_web_server({.subprotocols = {std::string(protocol::binary_subprotocol)}})),
      network_(*sockets_),
      server_(store_.world(), network_, clock_, store_, metrics_,
              {.accounts_file = data.accounts(), .replication = mode}) {}

std::vector<Player> ServedWorld::players() {
  std::vector<Player> players;
  for (const Session& session : server_.gateway().sessions().all()) {
    if (session.player != 0) players.push_back(session.player);
  }
  return players;
}

bool ServedWorld::tick() {
  if (untimed_work_) {
    untimed_ms_ -= clock_ms(CLOCK_MONOTONIC);
    untimed_cpu_ms_ -= clock_ms(CLOCK_THREAD_CPUTIME_ID);
    untimed_work_();
    untimed_cpu_ms_ += clock_ms(CLOCK_THREAD_CPUTIME_ID);
    untimed_ms_ += clock_ms(CLOCK_MONOTONIC);
  }
  if (supplier_) server_.submit(supplier_());
  for (const Tick before = world().tick(); world().tick() == before;) server_.run_once();
  return !crowd_.has_ended();
}

void ServedWorld::admit(size_t players, Tick warm_up_ticks) {
  crowd_.board().port = sockets_->port();
  crowd_.board().phase = LoadGenerator::Phase::playing;
  while (crowd_.board().welcomed < players) tick();
  run(warm_up_ticks);
}

void ServedWorld::run(Tick ticks) {
  for (Tick nth = 0; nth < ticks; ++nth) tick();
}

ServedWorld::Measured ServedWorld::measure(Tick ticks) {
  crowd_.board().phase = LoadGenerator::Phase::measured;
  const double start_ms = clock_ms(CLOCK_MONOTONIC);
  std::vector<double> busy_ms;
  std::vector<double> cpu_ms;
  double checkpoints = 0;
  const auto busy = [this] { return clock_ms(CLOCK_MONOTONIC) - network_.waited_ms() - untimed_ms_; };
  const auto cpu = [this] { return clock_ms(CLOCK_PROCESS_CPUTIME_ID) - untimed_cpu_ms_; };
  for (Tick nth = 0; nth < ticks; ++nth) {
    const Tick checkpointed = store_.writer().checkpointed_at();
    const double busy_before = busy();
    const double cpu_before = cpu();
    tick();
    busy_ms.push_back(busy() - busy_before);
    cpu_ms.push_back(cpu() - cpu_before);
    checkpoints += store_.writer().checkpointed_at() != checkpointed ? 1 : 0;
  }
  const double seconds = (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3;
  crowd_.board().phase = LoadGenerator::Phase::lingering;
  untimed_work_ = {};
  const Census census = Survey(world()).census();
  return {seconds,
          cli::percentile_of(busy_ms, 0.99),
          cli::mean_of(cpu_ms),
          {{"units", static_cast<double>(census.entities)},
           {"units_moving", static_cast<double>(census.moving)},
           {"ticks_per_second", static_cast<double>(ticks) / seconds},
           {"tick_ms_mean", cli::mean_of(busy_ms)},
           {"tick_ms_most", cli::percentile_of(busy_ms, 1)},
           {"server_cpu_ms_mean", cli::mean_of(cpu_ms)},
           {"server_cpu_ms_p99", cli::percentile_of(cpu_ms, 0.99)},
           {"checkpoints", checkpoints}}};
}

void ServedWorld::run_to_checkpoint() {
  for (const Tick before = store_.writer().checkpointed_at(); store_.writer().checkpointed_at() == before;) tick();
}

const LoadGenerator::Tally& ServedWorld::dismiss() {
  crowd_.board().phase = LoadGenerator::Phase::over;
  while (tick() || server_.gateway().registry().players_online() != 0) {
  }
  const LoadGenerator::Tally& tally = crowd_.board().tally;
  if (tally.mismatches != 0 || tally.unanswered != 0)
    throw Refusal(fmt::format("{} checksums failed, and {} orders had no answer", tally.mismatches, tally.unanswered));
  return tally;
}

}  // namespace myriad::bench
