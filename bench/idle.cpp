// What a stored world writes to the disk with nobody connected, against one that syncs every tick.
#include "base/logging.h"
#include "machine_use.h"
#include "served_world.h"
#include "space.h"

namespace myriad::bench {
namespace {

class SteppedClock : public Clock {
 public:
  Time now() const override { return time; }

  Time time{};
};

class SwitchedStore : public SqliteStore {
 public:
  using SqliteStore::SqliteStore;
  bool defer(Tick tick, std::span<const Input> inputs) override { return defers && SqliteStore::defer(tick, inputs); }

  bool defers = true;
};

double gb_an_hour(const Game& game, Tick seconds, bool defers) {
  const DataFolder data;
  SwitchedStore store(data.path, std::array{&game}, [&] { return NewWorld{cli::WorldFlags().create({&game}), {}}; });
  store.defers = defers;
  SteppedClock clock;
  Metrics metrics;
  const auto sockets = net::start_web_server({});
  Server server(store.world(), *sockets, clock, store, metrics, {.accounts_file = data.accounts()});
  const auto run = [&] {
    for (Tick nth = 0; nth < seconds * static_cast<Tick>(game.ticks_per_second); ++nth) {
      clock.time += Clock::Time(std::chrono::seconds(1)) / game.ticks_per_second;
      for (const Tick was = store.world().tick(); store.world().tick() == was;) server.run_once();
    }
  };
  run();
  const double before = bytes_written_to_disk();
  run();
  return (bytes_written_to_disk() - before) * 3600 / static_cast<double>(seconds) / 1e9;
}

}  // namespace

Report idle(const Options& options) {
  start_logging({.level = LogLevel::error});
  const Tick seconds = options.brief ? 12 : 600;
  Report report = {.peer_name = "syncing every tick", .unit = "GB an hour, in both games together"};
  for (const Game* game : {&frontier::game(), &drift::game()}) {
    const double ours = gb_an_hour(*game, seconds, true);
    const double peer = gb_an_hour(*game, seconds, false);
    report.ours += ours;
    report.peer += peer;
    report.cases.push_back({std::string(game->name), {{"gb_an_hour", ours}, {"syncing_gb_an_hour", peer}}});
  }
  // A folder in memory counts no writes.
  report.ratio = report.ours > 0 ? report.peer / report.ours : 1;
  return report;
}

}  // namespace myriad::bench
