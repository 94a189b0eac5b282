#include "cluster/process/local_run.h"

#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <list>
#include <thread>

#include "cluster/log/conversion.h"
#include "cluster/process/local_nats.h"
#include "cluster/process/role_environment.h"

namespace myriad::cluster {
namespace {

double peak_megabytes_of(const Process& process) {
  std::ifstream status(fmt::format("/proc/{}/status", process.id()));
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return kilobytes * 1024 / 1e6;
}

}  // namespace

int64_t threads_for_each(int64_t workers) {
  return std::max<int64_t>(std::thread::hardware_concurrency() / workers, 1);
}

LocalOutcome run_locally(LocalRun run, std::span<const Game* const> games) {
  LocalNats nats;
  std::list<Process> workers;
  Clock::Time next_poll_at{};
  RoleEnvironment environment(nats.options(), games, [&] {
    const Clock::Time now = SteadyClock().now();
    if (now < next_poll_at) return false;
    next_poll_at = now + heartbeat_period;
    if (nats.process().has_ended() || std::ranges::any_of(workers, &Process::has_ended))
      throw Refusal("a worker or nats-server ended in the middle of the run");
    return false;
  });
  // A death is noticed above, so a slow tick need never be taken for one.
  environment.context.timeout = std::chrono::minutes(10);

  std::vector<std::string> arguments = nats.flags();
  arguments.insert(arguments.begin(), {run.program, "worker", "--quiet", "--threads", std::to_string(run.threads)});
  while (workers.size() < run.options.first_workers) workers.emplace_back(arguments, Process::Capture::nothing);

  LocalOutcome outcome;
  run.options.on_tick = [&outcome, also = run.options.on_tick](const TickReport& report) {
    if (report.totals) outcome.totals = *report.totals;
    if (also) also(report);
  };
  const auto end_workers = [&] {
    for (const Process& worker : workers) worker.signal(SIGKILL);
  };
  try {
    run_coordinator(environment.context, run.options);
  } catch (...) {
    end_workers();
    throw;
  }
  for (const Process& worker : workers) outcome.peak_megabytes += peak_megabytes_of(worker);
  end_workers();
  if (!run.wants_world) return outcome;
  DurableLog durable_log = log_with_retry_limit(*environment.link);
  outcome.world = gather_world(durable_log, games, Start::last_checkpoint, Parallel::serial()).world;
  return outcome;
}

}  // namespace myriad::cluster
