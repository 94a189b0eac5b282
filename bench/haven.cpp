// Drift's default world at its most crowded: after many guests have come and gone, and with many firing in one place.
#include "base/logging.h"
#include "base/refusal.h"
#include "cli/figures.h"
#include "drift/rules/messages.h"
#include "machine_use.h"
#include "served_space.h"
#include "sim/game/command_checks.h"
#include "space.h"
#include "space_audience.h"

namespace myriad::bench {
namespace {

constexpr int guests_a_tick = 10;
constexpr Player first_guest = 100;

std::unique_ptr<Simulation> default_system() { return cli::WorldFlags().create({&drift::game()}); }

// Processor time on one thread, three minutes after the last guest came.
Figures after_guests(Player guests) {
  const auto empty = default_system();
  const auto visited = default_system();
  double slowest = 0;
  for (Player guest = first_guest; guest < first_guest + guests;) {
    std::vector<Input> inputs;
    for (int nth = 0; nth < guests_a_tick; ++nth)
      std::ranges::move(*welcome_player(Survey(*visited), guest++), std::back_inserter(inputs));
    slowest = std::max(slowest, cpu_seconds_of([&] { visited->advance(std::move(inputs)); }));
  }
  play(*visited, drift::seconds(180));
  play(*empty, static_cast<int>(visited->tick()));
  constexpr int ticks = 300;
  const auto seconds = interleaved_medians(5, {[&] { play(*empty, ticks); }, [&] { play(*visited, ticks); }});
  return {{"guests", static_cast<double>(guests)},
          {"empty_tick_ms", seconds[0] * 1e3 / ticks},
          {"visited_tick_ms", seconds[1] * 1e3 / ticks},
          {"slowest_tick_ms_while_they_came", slowest * 1e3}};
}

}  // namespace

Report haven(const Options& options) {
  const size_t players = options.players != 0 ? options.players : options.brief ? 10 : 1000;
  const int ticks = options.brief ? 30 : 900;
  start_logging({.level = LogLevel::error});
  const Figures guests = after_guests(options.brief ? 50 : 10'000);

  ServedSpace served(default_system());
  const Audience audience(served.port(), players, Value::of(drift::Steer{{.yaw = 20, .fire = true}}));
  while (audience.welcomed != players && served.world().tick() < 3000) served.tick();
  for (int nth = 0; nth < ticks / 6; ++nth) served.tick();
  const uint64_t bytes_before = audience.bytes;
  const double heap_before = heap_bytes();
  const double start_ms = clock_ms(CLOCK_MONOTONIC);
  std::vector<double> busy_ms(static_cast<size_t>(ticks));
  std::ranges::generate(busy_ms, [&] { return served.tick(); });
  const double seconds = (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3;
  if (audience.welcomed != players || audience.mismatches != 0)
    throw Refusal("haven: a player dropped out, or failed a check");

  const auto count = static_cast<double>(players);
  return {.peer_name = "real time",
          .unit = "ticks a second",
          .ours = ticks / seconds,
          .peer = drift::ticks_per_second,
          .ratio = ticks / seconds / drift::ticks_per_second,
          .figures = {{"players", count},
                      {"bodies", static_cast<double>(Survey(served.world()).census().entities)},
                      {"bodies_known", static_cast<double>(audience.bodies_known)},
                      {"tick_ms_mean", cli::mean_of(busy_ms)},
                      {"tick_ms_p99", cli::percentile_of(busy_ms, 0.99)},
                      {"heap_mb_before", heap_before / 1e6},
                      {"heap_mb_after", heap_bytes() / 1e6},
                      {"player_bytes_s", static_cast<double>(audience.bytes - bytes_before) / count / seconds}},
          .cases = {{"nobody online", guests}}};
}

}  // namespace myriad::bench
