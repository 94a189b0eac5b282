// The whole product at once: the default persistent world, stored, with a fifth of its players connected and the rest
// under stewards. Each realm is first grown by its steward from a newcomer's start.
#include <sqlite3.h>

#include "base/logging.h"
#include "base/refusal.h"
#include "cli/figures.h"
#include "frontier/ai/visible_world.h"
#include "frontier/rules/commands/realm_commands.h"
#include "frontier/rules/economy/ledger.h"
#include "machine_use.h"
#include "realm_fronts.h"
#include "realm_player.h"
#include "served_world.h"
#include "server/thread_pool.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "strategy.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr double target_bytes_a_second = 2000;
constexpr double seconds_a_day = 86'400;

struct RealmPlan {
  size_t players = 0;
  Tick peace_ticks = 0;
  Tick war_ticks = 0;
  Tick warm_up_ticks = 0;
  Tick checkpoint_ticks = 0;
};

struct Members {
  std::vector<Player> players;
  std::vector<std::string> tokens;  // Of every fifth.
};

Members enrol_members(const Simulation& world, const DataFolder& data, size_t count) {
  std::filesystem::create_directories(data.path);
  const SteadyClock clock;
  AccountRegistry registry(world, clock, {}, data.accounts());
  Members members;
  for (size_t nth = 0; nth < count; ++nth) {
    members.players.push_back(registry.create_account({}, {}, count)->player);
    if (nth % 5 == 0) members.tokens.push_back(registry.issue_token(members.players.back()));
  }
  return members;
}

Fronts grow_realms(Simulation& world, std::span<const Player> players, const RealmPlan& plan) {
  const Survey survey(world);
  const auto tick_with = [&](std::vector<Input> inputs) {
    std::ranges::move(scripted_inputs(survey), std::back_inserter(inputs));
    world.advance(std::move(inputs));
  };
  const auto have_each_give = [&](const std::function<Value(Player)>& command) {
    std::vector<Input> inputs;
    for (const Player player : players)
      std::ranges::move(*check_command(survey, player, command(player)), std::back_inserter(inputs));
    tick_with(std::move(inputs));
  };
  const auto policy_of = [](Player player) { return static_cast<frontier::Policy>(1 + player % 3); };
  for (const Player player : players) tick_with(*welcome_player(survey, player));
  play(world, 20);
  have_each_give([&](Player player) { return Value::of(frontier::Appoint{{policy_of(player)}}); });
  play(world, static_cast<int>(plan.peace_ticks));
  Fronts fronts(survey, players);
  have_each_give([&](Player player) { return Value::of(frontier::Appoint{{policy_of(player), fronts.of(player)}}); });
  have_each_give([](Player /*player*/) { return Value::of(frontier::DropShield{}); });
  for (Tick nth = 0; nth < plan.war_ticks; ++nth) tick_with(fronts.reinforce(survey));
  return fronts;
}

// The files' sizes would not do, since the write-ahead log keeps its length.
double stored_bytes(const DataFolder& data) {
  sqlite3* database = nullptr;
  sqlite3_stmt* query = nullptr;
  sqlite3_open_v2((data.path / "world.db").c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
  sqlite3_prepare_v2(database, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", -1, &query,
                     nullptr);
  const double bytes = sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_double(query, 0) : -1;
  sqlite3_finalize(query);
  sqlite3_close(database);
  if (bytes < 0) throw Refusal("realm: cannot read the size of world.db");
  return bytes;
}

std::vector<int64_t> gathered_by(const Survey& survey, std::span<const Player> players) {
  std::vector<int64_t> gathered;
  for (const Player player : players) gathered.push_back(survey.service<frontier::Ledger>(player)->tally.gathered);
  return gathered;
}

// That the load is what it is said to be.
Figures state_of_the_realms(const Survey& survey, std::span<const Player> players, std::span<const int64_t> before) {
  double gathering = 0;
  double fronts_held = 0;
  double tiles_to_fronts = 0;
  double heroes_with_items = 0;
  for (size_t nth = 0; nth < players.size(); ++nth) {
    const auto& ledger = *survey.service<frontier::Ledger>(players[nth]);
    const frontier::VisibleWorld visible(survey, players[nth]);
    gathering += ledger.tally.gathered > before[nth] ? 1 : 0;
    for (const Point front : ledger.steward.fronts) {
      fronts_held += visible.sees(front, tiles(20)) ? 1 : 0;
      tiles_to_fronts += tile_of(distance(front, ledger.home));
    }
    for (const auto* fighter : visible.fighters) heroes_with_items += survey.contents(fighter->id).empty() ? 0 : 1;
  }
  const auto count = static_cast<double>(players.size());
  return {{"players", count},
          {"players_gathering", gathering},
          {"fronts_manned_now_mean", fronts_held / count},
          {"tiles_to_a_front_mean", tiles_to_fronts / count / frontier::most_fronts},
          {"heroes_with_items", heroes_with_items}};
}

}  // namespace

Report realm(const Options& options) {
  const RealmPlan plan = options.brief ? RealmPlan{20, 600, 600, 0, 15} : RealmPlan{500, 2400, 700, 150, 600};
  const DataFolder data;
  std::unique_ptr<Simulation> world = cli::WorldFlags().create({&frontier::game()});
  const Members members = enrol_members(*world, data, plan.players);
  LoadGenerator crowd(members.tokens, realm_habits);
  start_logging({.level = LogLevel::error});
  const std::unique_ptr<Parallel> threads = start_threads(2);
  world->run_on(*threads);
  Fronts fronts = grow_realms(*world, members.players, plan);

  ServedWorld served(data, crowd, [&] { return std::move(world); }, plan.checkpoint_ticks, {Fog::open});
  const Survey survey(served.world());
  served.supply_with([&] { return fronts.reinforce(survey); });
  served.admit(members.tokens.size(), plan.warm_up_ticks);
  const std::vector<int64_t> gathered = gathered_by(survey, members.players);
  const double stored_before = stored_bytes(data);
  const double written_before = bytes_written_to_disk();
  const uint64_t deaths_before = survey.census().deaths;
  const Tick ticks = 2 * plan.checkpoint_ticks;
  auto [seconds, p99, cpu_ms, figures] = served.measure(ticks);
  const double played_seconds = static_cast<double>(ticks) / frontier::ticks_per_second;
  const double gb_a_day = seconds_a_day / played_seconds / 1e9;
  std::ranges::copy(state_of_the_realms(survey, members.players, gathered), std::back_inserter(figures));
  figures.insert(figures.end(),
                 {{"deaths_a_second", static_cast<double>(survey.census().deaths - deaths_before) / played_seconds},
                  {"tick_ms_p99", p99},
                  {"server_peak_mb", cli::peak_megabytes()},
                  {"disk_start_mb", stored_before / 1e6},
                  {"disk_stored_gb_a_day", (stored_bytes(data) - stored_before) * gb_a_day},
                  {"disk_written_gb_a_day", (bytes_written_to_disk() - written_before) * gb_a_day}});
  const LoadGenerator::Tally& tally = served.dismiss();
  const auto connected = static_cast<double>(tally.connected);
  figures.insert(figures.end(), {{"players_connected", connected},
                                 {"client_bytes_s_mean", static_cast<double>(tally.bytes) / connected / played_seconds},
                                 {"orders", static_cast<double>(tally.orders)},
                                 {"checksums", static_cast<double>(tally.checksums)},
                                 {"generator_cpu_ms_mean", tally.cpu_seconds * 1e3 / static_cast<double>(ticks)}});
  const double p95 = tally.bytes_p95 / played_seconds;
  return {.peer_name = "the target",
          .unit = "B/s to the 95th-percentile client",
          .ours = p95,
          .peer = target_bytes_a_second,
          .ratio = target_bytes_a_second / p95,
          .figures = figures};
}

}  // namespace myriad::bench
