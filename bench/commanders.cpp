// Seeded matches between the levels. Each seed is played twice, with the sides swapped; half are on real maps, if there
// are any. A match that is undecided after half an hour is nobody's win.
#include "../tests/support/duels.h"
#include "base/toml_file.h"
#include "route_maps.h"
#include "strategy.h"

namespace myriad::bench {
namespace {

constexpr Tick longest_duel = 18'000;
constexpr Tick longest_rush = 6000;

Case series(const std::string& favourite, const std::string& other, const std::vector<RouteMap>& maps,
            uint64_t matches) {
  const Game& game = frontier::game();
  const Value balance = parse_rule_file(*game.balance, std::string(game.default_balance), "balance.toml");
  std::array<double, 3> outcomes{};  // Undecided, won and lost.
  double on_files = 0;
  double commands = 0;
  double refused = 0;
  std::vector<double> minutes;
  for (uint64_t nth = 0; nth < matches; ++nth) {
    const uint64_t seed = nth / 2 + 1;
    const bool swapped = nth % 2 == 1;
    std::optional<Map> map;
    if (seed % 2 == 0 && !maps.empty()) map = Map{maps[seed / 2 % maps.size()].terrain, {}};
    on_files += map ? 1 : 0;
    testing::Duel duel(balance, swapped ? std::array{other, favourite} : std::array{favourite, other}, seed, map);
    const Player winner = duel.play_until(other == "rush" ? longest_rush : longest_duel);
    ++outcomes[winner == 0 || !swapped ? winner : 3 - winner];
    minutes.push_back(static_cast<double>(duel.world->tick()) / 60 / game.ticks_per_second);
    commands += static_cast<double>(duel.accepted + duel.refused);
    refused += static_cast<double>(duel.refused);
  }
  return {favourite + " against " + other,
          {{"won", outcomes[1]},
           {"lost", outcomes[2]},
           {"undecided", outcomes[0]},
           {"on_map_files", on_files},
           {"minutes_median", median(minutes)},
           {"commands", commands},
           {"commands_refused", refused}}};
}

}  // namespace

Report commanders(const Options& options) {
  const uint64_t matches = options.brief ? 2 : 100;
  const std::vector<RouteMap> maps = options.brief ? std::vector<RouteMap>() : real_maps(options);
  const std::vector<Case> cases = {series("hard", "normal", maps, matches), series("normal", "easy", maps, matches),
                                   series("normal", "rush", maps, matches), series("easy", "rush", maps, matches)};
  const double percent =
      std::min(cases[0].figures[0].second, cases[1].figures[0].second) * 100 / static_cast<double>(matches);
  return {.peer_name = "the target",
          .unit = "percent won by the higher level, in the closer pairing",
          .ours = percent,
          .peer = 80,
          .ratio = percent / 80,
          .cases = cases};
}

}  // namespace myriad::bench
