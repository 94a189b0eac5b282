// The whole server, stepping a swarm for viewers on real sockets.
#include "base/logging.h"
#include "base/refusal.h"
#include "cli/figures.h"
#include "served_space.h"
#include "space.h"
#include "space_audience.h"

namespace myriad::bench {
namespace {

// Processor time on one thread, for a swarm ten times as large.
Figures growth_from(int64_t bodies, int ticks) {
  const auto small = swarm_of(bodies);
  const auto large = swarm_of(10 * bodies);
  play(*small, 2 * ticks);
  play(*large, 2 * ticks);
  const auto seconds = interleaved_medians(5, {[&] { play(*small, ticks / 4); }, [&] { play(*large, ticks / 4); }});
  const double ms = 1e3 / (ticks / 4.0);
  return {{"bodies", static_cast<double>(bodies)},
          {"tick_ms", seconds[0] * ms},
          {"tenfold_tick_ms", seconds[1] * ms},
          {"growth", seconds[1] / seconds[0]}};
}

}  // namespace

Report swarm(const Options& options) {
  const int64_t bodies = options.brief ? 2000 : 50'000;
  const size_t viewers = options.brief ? 4 : 100;
  const int ticks = options.brief ? 30 : 900;
  std::vector<Case> cases = {{"growth", growth_from(bodies / 10, options.brief ? 8 : 120)}};
  if (!options.brief) cases.push_back({"growth", growth_from(bodies, 60)});

  start_logging({.level = LogLevel::error});
  ServedSpace served(swarm_of(bodies));
  const Simulation* world = &served.world();
  const auto tick = [&] { return served.tick(); };
  const Audience audience(served.port(), viewers);
  while (audience.welcomed != viewers && world->tick() < 1000) tick();
  for (int nth = 0; nth < ticks / 3; ++nth) tick();
  const uint64_t bytes_before = audience.bytes;
  const double start_ms = clock_ms(CLOCK_MONOTONIC);
  std::vector<double> busy_ms(static_cast<size_t>(ticks));
  std::ranges::generate(busy_ms, tick);
  const double seconds = (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3;
  if (audience.welcomed != viewers || audience.mismatches != 0)
    throw Refusal("swarm: a viewer dropped out, or failed a check");

  const Census census = Survey(*world).census();
  const double period_ms = 1e3 / world->game().ticks_per_second;
  const double p99 = cli::percentile_of(busy_ms, 0.99);
  return {.peer_name = "the time between ticks",
          .unit = "ms for the 99th-percentile tick",
          .ours = p99,
          .peer = period_ms,
          .ratio = period_ms / p99,
          .figures = {{"bodies", static_cast<double>(census.entities)},
                      {"viewers", static_cast<double>(viewers)},
                      {"ticks_per_second", ticks / seconds},
                      {"tick_ms_mean", cli::mean_of(busy_ms)},
                      {"viewer_bytes_s",
                       static_cast<double>(audience.bytes - bytes_before) / static_cast<double>(viewers) / seconds}},
          .cases = std::move(cases)};
}

}  // namespace myriad::bench
