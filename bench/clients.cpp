// The whole server, holding a `settled` world in which half of the armies have a player connected.
#include "base/logging.h"
#include "cli/figures.h"
#include "frontier/scenarios/scenarios.h"
#include "machine_use.h"
#include "served_world.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

// Every active player keeps a replica and plays from it. So does one in this many of the rest; the others only read.
constexpr Player idle_players_per_replica = 200;

struct Plan {
  int64_t players = 0;
  int64_t armies = 0;
  Tick warm_up_ticks = 0;
  Tick ticks = 0;
  Tick checkpoint_ticks = 0;  // More often than a server's default, so that they weigh on the percentile.
};

std::optional<Habits> scripted_habits(Player player) {
  const bool active = frontier::is_active_when_settled(player);
  if (!active && player % idle_players_per_replica != 2) return std::nullopt;
  return Habits{.active = active, .play = [player](const Survey& survey) { return Script(survey, player).run(); }};
}

Report serve_players(const Plan& plan) {
  const auto players = static_cast<size_t>(plan.players);
  LoadGenerator crowd(std::vector<std::string>(players), scripted_habits);
  start_logging({.level = LogLevel::error});
  const DataFolder data;
  ServedWorld served(data, crowd, [&] { return workload("settled", plan.armies * frontier::march_army_size); },
                     plan.checkpoint_ticks, {Fog::open});
  served.admit(players, plan.warm_up_ticks);
  auto [seconds, p99, cpu_ms, figures] = served.measure(plan.ticks);
  // Just after a checkpoint, when the store holds no copies.
  served.run_to_checkpoint();
  const double bytes_joined = heap_bytes();
  const LoadGenerator::Tally& tally = served.dismiss();
  const double bytes_left = heap_bytes();

  const auto count = [](auto number) { return static_cast<double>(number); };
  const double period_ms = 1e3 / frontier::ticks_per_second;
  figures.insert(figures.end(), {{"players", count(tally.connected)},
                                 {"players_active", count(tally.active)},
                                 {"connections_decoded", count(tally.decoding)},
                                 {"generator_cpu_ms_mean", tally.cpu_seconds * 1e3 / count(plan.ticks)},
                                 {"orders", count(tally.orders)},
                                 {"ack_ticks_p99", tally.ack_ms_p99 / period_ms},
                                 {"ack_ticks_most", tally.ack_ms_most / period_ms},
                                 {"checksums", count(tally.checksums)},
                                 {"client_bytes_s", count(tally.bytes) / count(tally.connected) / seconds},
                                 {"active_client_bytes_s", count(tally.active_bytes) / count(tally.active) / seconds},
                                 {"memory_kb_per_client", (bytes_joined - bytes_left) / 1e3 / count(tally.connected)},
                                 {"server_peak_mb", cli::peak_megabytes()}});
  return {.peer_name = "the time between ticks",
          .unit = "ms for the 99th-percentile tick",
          .ours = p99,
          .peer = period_ms,
          .ratio = period_ms / p99,
          .figures = figures};
}

}  // namespace

Report clients(const Options& options) {
  Report report = serve_players(options.brief ? Plan{30, 60, 0, 30, 15} : Plan{5000, 10'000, 100, 300, 100});
  Report each = client_cpu(options);
  each.figures.insert(each.figures.begin(), {{"ours_us", each.ours}, {"peer_with_positions", each.peer}});
  report.cases.push_back({"CPU a client a tick", each.figures});
  return report;
}

}  // namespace myriad::bench
