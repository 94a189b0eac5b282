// `battle` with ten clients, each playing its own army, and a realm at peace. The units that the first client's player
// sees on every tick are then given to @colyseus/schema. Both sides are charged for WebSocket framing.
#include <fmt/core.h>

#include "frontier/rules/units/unit.h"
#include "node_peer.h"
#include "realm_at_peace.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

// The coder's contexts were chosen on seeds 11 and 12, which no case here uses.
constexpr ReplicationMode by_default = {};
constexpr ReplicationMode streamed = {Fog::strict, Delivery::streamed};
constexpr ReplicationMode open_fog = {Fog::open};

// A line for each tick. Each unit has a short id that stands for its own, then its type, owner, health and position.
class PeerViews {
 public:
  // Then its order.
  void add_known(const Simulation& world) {
    for (const RegionState* region : world.regions().all()) {
      Survey::each_in(*region, [&](Found found) {
        const auto* unit = found.as<frontier::Unit>();
        if (unit == nullptr) return;
        const frontier::Unit& state = unit->state;
        text += fmt::format("{} {} {} {} {} {} {} {} {} {} ", short_id(unit->id), state.type, unit->owner, state.health,
                            unit->at.x, unit->at.y, static_cast<int>(state.order), state.goal.x, state.goal.y,
                            short_id(state.subject));
      });
    }
    text += '\n';
  }

  // Then its target, and whether it strikes.
  void add_seen(const Survey& survey) {
    for (const Found found : survey.seen_by(1)) {
      const auto* unit = found.as<frontier::Unit>();
      if (unit == nullptr) continue;
      const Look look = survey.look(found);
      text += fmt::format("{} {} {} {} {} {} {} {} ", short_id(unit->id), unit->state.type, unit->owner, look.health,
                          unit->at.x, unit->at.y, short_id(look.target), look.striking ? 1 : 0);
    }
    text += '\n';
  }

  std::string text;

 private:
  size_t short_id(Id id) {
    return id == Id::none ? 0 : short_ids_.try_emplace(id, short_ids_.size() + 1).first->second;
  }

  std::map<Id, size_t> short_ids_;
};

std::unique_ptr<PlayedWorld> battle(int64_t units, int seed, ReplicationMode mode, int seconds_late = 0,
                                    const std::string& map = "") {
  std::unique_ptr<Simulation> world =
      cli::WorldFlags{.scenario = "battle", .units = units, .seed = std::to_string(seed), .map = map}.create(
          {&frontier::game()});
  play(*world, seconds_late * world->game().ticks_per_second);
  const Player players = world->charter().seats.open;
  return std::make_unique<PlayedWorld>(std::move(world), players, mode);
}

// The largest of each figure.
Figures worst_of(int first_seed, int last_seed, const std::function<Figures(int)>& measure) {
  Figures worst = measure(first_seed);
  for (int seed = first_seed + 1; seed <= last_seed; ++seed) {
    const Figures figures = measure(seed);
    for (size_t nth = 0; nth < worst.size(); ++nth)
      worst[nth].second = std::max(worst[nth].second, figures[nth].second);
  }
  return worst;
}

Figures once_joined(PlayedWorld& world, int seconds) {
  const int joined = world.join(120);
  Figures figures = world.measure(joined, joined + seconds);
  figures.emplace_back("joined_within_s", joined);
  return figures;
}

void add_strict_cases(std::vector<Case>& cases, const std::filesystem::path& maps) {
  cases.push_back({"1,000 units, worst of seeds 2 to 6",
                   worst_of(2, 6, [](int seed) { return battle(1000, seed, by_default)->measure(10, 70); })});
  cases.push_back({"1,000 units, streamed", battle(1000, 1, streamed)->measure(10, 130)});
  cases.push_back({"10,000 units, worst of seeds 1 to 3",
                   worst_of(1, 3, [](int seed) { return battle(10'000, seed, by_default)->measure(15, 75); })});
  cases.push_back({"a realm at peace, worst of seeds 1 to 3", worst_of(1, 3, [](int seed) {
                     return realm_at_peace(std::to_string(seed), by_default)->measure(30, 210);
                   })});
  cases.push_back({"a realm at peace, streamed", realm_at_peace("1", streamed)->measure(30, 90)});
  const std::filesystem::path map = maps / "AcrosstheCape.map";
  if (!exists(map)) return;
  cases.push_back({"1,000 units, on a real map", battle(1000, 1, by_default, 0, map)->measure(10, 70)});
  cases.push_back({"a realm at peace, on a real map", realm_at_peace("1", by_default, map)->measure(30, 210)});
}

Figures under_open_fog(int until) {
  PeerViews views;
  const std::unique_ptr<PlayedWorld> world = battle(1000, 1, open_fog);
  Figures figures = world->measure(10, until, [&] { views.add_known(world->first_client().replica()->world()); });
  const auto [with_positions, orders_only] = measure_colyseus("colyseus_orders.mjs", views.text);
  figures.insert(figures.end(), {{"peer_with_positions", with_positions}, {"peer_orders_only", orders_only}});
  return figures;
}

void add_open_cases(std::vector<Case>& cases) {
  cases.push_back({"open fog, 10,000 units, worst of seeds 1 to 10",
                   worst_of(1, 10, [](int seed) { return once_joined(*battle(10'000, seed, open_fog), 20); })});
  cases.push_back({"open fog, 10,000 units, joined 30 s late", once_joined(*battle(10'000, 1, open_fog, 30), 20)});
}

}  // namespace

Report bandwidth(const Options& options) {
  PeerViews views;
  const std::unique_ptr<PlayedWorld> world = battle(1000, 1, by_default);
  const int until = options.brief ? 15 : 130;
  const Figures small = world->measure(10, until, [&] { views.add_seen(Survey(world->world())); });
  const auto [alike, without_strikes] = measure_colyseus("colyseus.mjs", views.text);
  const double ours = figure_in(small, "first_client_bytes_s");
  Report report = {
      .peer_name = "@colyseus/schema, the same units in sight at the same precision",
      .unit = "bytes/s",
      .ours = ours,
      .peer = alike,
      .ratio = alike / ours,
      .figures = {{"peer_without_strikes", without_strikes}, {"ratio_without_strikes", without_strikes / ours}},
      .cases = {{"1,000 units", small}, {"open fog, 1,000 units", under_open_fog(until)}}};
  if (options.brief) return report;
  add_strict_cases(report.cases, options.data / "maps");
  add_open_cases(report.cases);
  return report;
}

}  // namespace myriad::bench
