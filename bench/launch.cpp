// Launch day: newcomers join Frontier's default world at once, and all of them play, under default settings.
#include "base/logging.h"
#include "cli/figures.h"
#include "client/latest_notices.h"
#include "frontier/ai/newcomer.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/units/unit.h"
#include "machine_use.h"
#include "served_world.h"
#include "sim/game/command_checks.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

// One in this many keeps a replica and plays from it. Decoding for all would take the cores that the server needs.
constexpr Player players_per_replica = 100;
constexpr size_t entities_wanted = 20;
// The rest are hemmed in, and get there late or never.
constexpr size_t percent_grown = 99;

struct LaunchPlan {
  size_t players = 0;
  Tick most_growing_ticks = 0;
  Tick ticks = 0;
};

bool decodes(Player player) { return player % players_per_replica == 10; }

std::optional<Habits> newcomer_habits(Player player) {
  if (!decodes(player)) return std::nullopt;
  const auto notices = std::make_shared<LatestNotices>();
  return Habits{true, [notices, player](const Survey& survey) { return Script(survey, player, notices->all()).run(); },
                [notices](const Value& notice) { notices->keep(notice); }};
}

// The same script chooses the others' orders here, and the load generator sends them on their own connections.
void give_orders(const Survey& survey, std::span<const Player> players, LoadGenerator& crowd) {
  for (const Player player : players) {
    if (decodes(player) || !frontier::is_newcomers_turn(survey.world().tick(), player)) continue;
    const std::vector<Value> briefing = frontier::brief(survey, player);
    Script script(survey, player, briefing);
    frontier::play_newcomer(script);
    for (const Value& command : script.take_commands()) crowd.send_as(player, command);
  }
}

size_t entities_of(const Survey& survey, Player player) {
  const auto* ledger = survey.service<frontier::Ledger>(player);
  return ledger != nullptr ? ledger->units.size() + ledger->holdings.size() : 0;
}

// That the load is what it is said to be.
Figures state_of_the_newcomers(const Survey& survey, std::span<const Player> players) {
  double grown = 0;
  double entities = 0;
  double busy = 0;
  for (const Player player : players) {
    const frontier::Tally& tally = survey.service<frontier::Ledger>(player)->tally;
    grown += entities_of(survey, player) >= entities_wanted ? 1 : 0;
    entities += static_cast<double>(entities_of(survey, player));
    busy += tally.gathered > 0 && tally.built > 0 && tally.trained > 0 ? 1 : 0;
  }
  return {{"players", static_cast<double>(players.size())},
          {"players_with_20_entities", grown},
          {"players_who_gathered_built_and_trained", busy},
          {"entities_a_player", entities / static_cast<double>(players.size())}};
}

// Processor time on one thread. Each is a newcomer's, in a new world, to a random point of it.
Figures far_orders(int count) {
  constexpr Player player = 100;
  std::vector<double> ms;
  for (int nth = 1; nth <= count; ++nth) {
    const auto world = cli::WorldFlags{.seed = std::to_string(nth)}.create({&frontier::game()});
    const Survey survey(*world);
    world->advance(*welcome_player(survey, player));
    const auto seconds_for = [&](std::vector<Input> inputs) {
      return cpu_seconds_of([&] {
        for (uint32_t tick = 0; tick <= frontier::far_delay; ++tick) world->advance(std::exchange(inputs, {}));
      });
    };
    for (int tick = 0; tick < 20; ++tick) world->advance({});
    Random random(world->charter().seed);
    const int32_t x = random.between(0, world->terrain().width() - 1);
    frontier::Move order = {{}, tile_centre(x, random.between(0, world->terrain().height() - 1))};
    survey.each_owned<frontier::Unit>(player, [&](const Head& unit) { order.units.push_back(unit.id); });
    const double idle = seconds_for({});
    ms.push_back(1e3 * (seconds_for(*check_command(survey, player, Value::of(order))) - idle));
  }
  return {{"ms_each", cli::mean_of(ms)}, {"ms_most", cli::percentile_of(ms, 1)}};
}

}  // namespace

Report launch(const Options& options) {
  LaunchPlan plan = options.brief ? LaunchPlan{30, 20, 40} : LaunchPlan{5000, 2400, 600};
  if (options.players != 0) plan.players = options.players;
  LoadGenerator crowd(std::vector<std::string>(plan.players), newcomer_habits);
  start_logging({.level = LogLevel::error});
  const DataFolder data;
  ServedWorld served(data, crowd, [] { return cli::WorldFlags().create({&frontier::game()}); }, std::nullopt, {});
  const Survey survey(served.world());
  std::vector<Player> players;
  served.before_each_tick([&] {
    if (players.size() < plan.players) players = served.players();
    give_orders(survey, players, crowd);
  });

  const double start_ms = clock_ms(CLOCK_MONOTONIC);
  served.admit(plan.players, 0);
  const double seconds_to_join = (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3;
  const auto is_grown = [&](Player player) { return entities_of(survey, player) >= entities_wanted; };
  const Tick joined_at = served.world().tick();
  do {
    served.run(10);
  } while (served.world().tick() < joined_at + plan.most_growing_ticks &&
           std::cmp_less(std::ranges::count_if(players, is_grown), plan.players * percent_grown / 100));
  const auto growing_ticks = static_cast<double>(served.world().tick() - joined_at);

  const uint64_t sent_before = crowd.orders_sent();
  auto [seconds, p99, cpu_ms, figures] = served.measure(plan.ticks);
  const double played_seconds = static_cast<double>(plan.ticks) / frontier::ticks_per_second;
  const auto sent = static_cast<double>(crowd.orders_sent() - sent_before);
  std::ranges::copy(state_of_the_newcomers(survey, players), std::back_inserter(figures));
  const LoadGenerator::Tally& tally = served.dismiss();
  const auto count = static_cast<double>(plan.players);
  figures.insert(figures.end(),
                 {{"tick_ms_p99", p99},
                  {"seconds_to_join", seconds_to_join},
                  {"seconds_of_growth", growing_ticks / frontier::ticks_per_second},
                  {"seconds_between_orders", count * played_seconds / (sent + static_cast<double>(tally.orders))},
                  {"connections_decoded", static_cast<double>(tally.decoding)},
                  {"checksums", static_cast<double>(tally.checksums)},
                  {"ack_ms_p99", tally.ack_ms_p99},
                  {"client_bytes_s", static_cast<double>(tally.bytes) / count / played_seconds},
                  {"generator_cpu_ms_mean", tally.cpu_seconds * 1e3 / static_cast<double>(plan.ticks)},
                  {"server_peak_mb", cli::peak_megabytes()}});
  const double ours = cpu_ms * 1e3 / count;
  const double one_core = 1e6 / frontier::ticks_per_second / count;
  return {.peer_name = "one core, shared among the players",
          .unit = "µs a player a tick",
          .ours = ours,
          .peer = one_core,
          .ratio = one_core / ours,
          .figures = figures,
          .cases = {{"an order across the world", far_orders(options.brief ? 2 : 100)}}};
}

}  // namespace myriad::bench
