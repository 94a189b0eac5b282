#include "cli/tools/sim_command.h"

#include <fmt/core.h>

#include <chrono>

#include "base/files.h"
#include "base/logging.h"
#include "base/process.h"
#include "base/refusal.h"
#include "cli/cluster/role_flags.h"
#include "cli/figures.h"
#include "cli/tools/saved_world.h"
#include "cli/tools/wasm_sim.h"
#include "cluster/process/local_run.h"
#include "server/thread_pool.h"
#include "sim/partition/partitioned_world.h"
#include "sim/save/save.h"
#include "store/replay/recorder.h"

namespace myriad::cli {
namespace {

constexpr int64_t most_ticks = 100'000'000;

struct SimFlags {
  WorldFlags world;
  int64_t ticks = 100;
  int64_t partitions = 1;
  int64_t workers = 0;
  int64_t shuffle_ticks = 0;
  bool no_skip = false;
  bool wasm = false;
  std::string load;
  std::string save;
  std::string record;
  bool accept_loss = false;
  bool json = false;
};

std::unique_ptr<Simulation> open_world(const SimFlags& flags, const Games& games) {
  if (flags.load.empty()) return flags.world.create(games);
  // What is not saved again loses nothing.
  std::unique_ptr<Simulation> world = load_saved_world(flags.load, games, flags.accept_loss || flags.save.empty());
  if (!flags.world.game.empty() && flags.world.game != world->game().name) {
    throw Refusal(fmt::format("--game: {} is a world of {}", flags.load, world->game().name));
  }
  if (const std::string flag = flags.world.first_layout_flag(); !flag.empty()) {
    fmt::print(stderr, "{} is ignored: {} already says how its world was made\n", flag, flags.load);
  }
  return world;
}

// The script gives every command, so a round holds nothing but its check.
void record_tick(Recorder& recorder, const Survey& survey) {
  const uint64_t hash = survey.hash();
  recorder.add(protocol::round_frame(survey.world().game(), {}, hash), survey, {}, hash);
  if (recorder.is_full())
    throw Refusal(fmt::format("--record: by tick {} the replay is over the limit of 1 GiB", survey.world().tick()));
}

// Only one tick's, since a faulty rule is usually faulty on every tick.
bool report_incidents(const Survey& survey) {
  std::vector<Incident> incidents;
  for (const Simulation* part : survey.parts()) std::ranges::copy(part->incidents(), std::back_inserter(incidents));
  if (incidents.empty()) return false;
  fmt::print(stderr, "tick {}: {} (1 of {})\n", survey.world().tick(),
             std::ranges::min(incidents, {}, &Incident::culprit).text(), incidents.size());
  return true;
}

SimOutcome simulate(std::unique_ptr<Simulation> whole, const SimPlan& plan, int64_t thread_count,
                    const std::string& record) {
  const std::unique_ptr<Parallel> threads = start_threads(static_cast<size_t>(thread_count));
  PartitionedWorld world(std::move(whole), static_cast<size_t>(plan.partitions));
  world.run_on(*threads);
  world.step_idle_regions(plan.step_idle_regions);
  std::optional<Recorder> recorder;
  if (!record.empty())
    recorder.emplace("A simulation", world.survey(), protocol::ScriptControl(), protocol::most_recording_bytes);
  std::vector<double> tick_ms;
  bool reported = false;
  for (int64_t tick = 0; tick < plan.ticks; ++tick) {
    const auto start = std::chrono::steady_clock::now();
    world.advance_scripted();
    tick_ms.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    if (!world.damage().empty()) throw Refusal("a message between partitions did not decode: " + world.damage());
    reported = reported || report_incidents(world.survey());
    if (recorder) record_tick(*recorder, world.survey());
  }
  const Survey survey = world.survey();
  if (recorder) {
    recorder->finish(survey, {});
    write_file(record, protocol::write_recording(recorder->recording()));
  }
  std::string save = plan.save ? save_world(survey) : "";
  return {survey.world().tick(), survey.census(), survey.hash(), std::move(tick_ms), peak_megabytes(), std::move(save)};
}

SimOutcome simulate_on_workers(const SimFlags& flags, const Games& games, cluster::Traffic& traffic) {
  if (flags.wasm || flags.no_skip || flags.partitions != 1 || !flags.record.empty())
    throw Refusal("--workers does not go with --wasm, --no-skip, --partitions or --record");
  start_logging({.level = LogLevel::warning});
  std::unique_ptr<Simulation> world = open_world(flags, games);
  SimOutcome outcome = {.tick = world->tick() + static_cast<Tick>(flags.ticks)};
  std::optional<std::chrono::steady_clock::time_point> last_tick_at;
  const auto on_tick = [&](const cluster::TickReport& report) {
    const auto now = std::chrono::steady_clock::now();
    // The last tick also begins a checkpoint.
    if (last_tick_at && !report.totals)
      outcome.tick_ms.push_back(std::chrono::duration<double, std::milli>(now - *last_tick_at).count());
    last_tick_at = now;
    add_to(traffic, report.traffic);
  };
  const cluster::LocalOutcome ended = cluster::run_locally(
      {.program = this_program(),
       .threads = flags.world.threads != 0 ? flags.world.threads : cluster::threads_for_each(flags.workers),
       .wants_world = !flags.save.empty(),
       .options = {.create = [&] { return std::move(world); },
                   .first_workers = static_cast<size_t>(flags.workers),
                   .paced = false,
                   .last_tick = outcome.tick,
                   .checkpoint_ticks = UINT64_MAX,
                   .balance = {.shuffle_ticks = static_cast<Tick>(flags.shuffle_ticks)},
                   .on_tick = on_tick}},
      games);
  const cluster::WorldTotals& totals = ended.totals;
  outcome.census = {.entities = totals.entities, .moving = totals.moving, .idle = totals.idle, .deaths = totals.deaths};
  outcome.hash = totals.hash;
  outcome.peak_megabytes = ended.peak_megabytes;
  if (ended.world) outcome.save = save_world(Survey(*ended.world));
  return outcome;
}

int run_sim(const SimFlags& flags, const Games& games) {
  const SimPlan plan = {flags.ticks, flags.partitions, flags.no_skip, !flags.save.empty()};
  if (flags.shuffle_ticks != 0 && flags.workers == 0) throw Refusal("--shuffle-ticks needs --workers");
  cluster::Traffic traffic;
  SimOutcome outcome = flags.workers != 0 ? simulate_on_workers(flags, games, traffic)
                       : flags.wasm       ? simulate_in_wasm(*open_world(flags, games), plan)
                                          : simulate(open_world(flags, games), plan, flags.world.threads, flags.record);
  // The module records nothing, so the same ticks are recorded here and must end alike.
  if (flags.wasm && !flags.record.empty() &&
      simulate(open_world(flags, games), plan, flags.world.threads, flags.record).hash != outcome.hash) {
    fmt::print(stderr, "{} is of a native run, which ended with another hash than WebAssembly's\n", flags.record);
    return exit_failed_check;
  }
  // The first quarter is the warm-up.
  outcome.tick_ms.erase(outcome.tick_ms.begin(), outcome.tick_ms.begin() + std::ssize(outcome.tick_ms) / 4);
  if (plan.save) write_file(flags.save, outcome.save);
  Figures figures = {{"tick", outcome.tick},
                     {"units", outcome.census.entities},
                     {"moving", outcome.census.moving},
                     {"idle", outcome.census.idle},
                     {"deaths", outcome.census.deaths},
                     {"hash", fmt::format("{:016x}", outcome.hash)},
                     {"tick_ms_mean", mean_of(outcome.tick_ms)},
                     {"tick_ms_p99", percentile_of(outcome.tick_ms, 0.99)},
                     {"peak_memory_mb", outcome.peak_megabytes}};
  if (flags.workers != 0) {
    figures.insert(figures.end(), {{"border_bytes", traffic.border_bytes + traffic.crossing_bytes},
                                   {"letter_bytes", traffic.far_message_bytes},
                                   {"loan_bytes", traffic.loan_bytes},
                                   {"crossings", traffic.crossings},
                                   {"regions_moved", traffic.regions_moved}});
  }
  print_figures(figures, flags.json);
  return 0;
}

}  // namespace

Command sim_command(const Games& games) {
  auto flags = std::make_shared<SimFlags>();
  Command command = {.name = "sim",
                     .help = "Run a world headless, at full speed, with its scripted players",
                     .flags = flags->world.declare(games)};
  command.flags.insert(
      command.flags.end(),
      {{.name = "--ticks",
        .help = "How many more ticks to run; 100 by default",
        .value = &flags->ticks,
        .most = most_ticks},
       {.name = "--load", .help = "Start from this saved world", .value = &flags->load, .is_path = true},
       {.name = "--save", .help = "Save the world here at the end", .value = &flags->save, .is_path = true},
       accept_loss_flag(flags->accept_loss),
       {.name = "--record", .help = "Write a replay of the run here", .value = &flags->record, .is_path = true},
       {.name = "--partitions",
        .help = "Divide the world into this many parts that share only borders",
        .value = &flags->partitions,
        .least = 1,
        .most = most_partitions},
       workers_flag(flags->workers, "Run the ticks in this many processes, over NATS"),
       shuffle_flag(flags->shuffle_ticks),
       {.name = "--no-skip", .help = "Step idle regions too", .value = &flags->no_skip},
       {.name = "--wasm", .help = "Run the ticks in the WebAssembly build, on one thread", .value = &flags->wasm},
       json_flag(flags->json)});
  command.run = [flags, games] { return run_sim(*flags, games); };
  return command;
}

}  // namespace myriad::cli
