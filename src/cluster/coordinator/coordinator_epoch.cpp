#include "cluster/coordinator/coordinator_epoch.h"

#include <spdlog/spdlog.h>

#include "base/refusal.h"
#include "protocol/session/messages.h"

namespace myriad::cluster {
namespace {

// For everyone who is still there to answer the new epoch's heartbeat.
constexpr Clock::Time time_to_answer = std::chrono::milliseconds(300);
constexpr int most_catch_up_ticks = 3;

}  // namespace

void CoordinatorEpoch::run(size_t least_workers) {
  std::vector<std::string> tail = read_world();
  workers_ = gather_workers(least_workers);
  if (workers_.empty() && !tail.empty()) spdlog::warn("no worker is left to make a last checkpoint");
  if (workers_.empty() || (tail.empty() && context_.asked_to_stop())) return;
  std::vector<RegionSample> samples;
  for (const Part& part : checkpoints_->latest().parts) {
    for (const Part::Batch& batch : part.batches) std::ranges::copy(batch.regions, std::back_inserter(samples));
  }
  balancer_.emplace(options_.balance, workers_, std::move(samples));
  spdlog::info("epoch {} begins from tick {}, with {} more in the journal, on {} workers", now_.epoch, now_.tick,
               tail.size(), workers_.size());

  const bool at_the_end = options_.last_tick && now_.tick >= *options_.last_tick;
  execute({.manifest = checkpoints_->latest_at(),
           .new_layout = balancer_->layout(),
           .wants_scripts = tail.empty(),
           .wants_checkpoint = at_the_end && tail.empty()});
  finish_checkpoint();
  for (std::string& entry : tail) {
    ++now_.tick;
    is_replaying_last_tick_ = &entry == &tail.back();
    execute({.entry = std::move(entry), .wants_scripts = is_replaying_last_tick_});
  }
  is_replaying_last_tick_ = false;
  if (at_the_end) return;

  const Clock::Time period = Clock::Time(std::chrono::seconds(1)) / game_->ticks_per_second;
  for (Clock::Time due_at = context_.clock.now();;
       due_at = std::max(due_at + period, context_.clock.now() - most_catch_up_ticks * period)) {
    while (options_.paced && context_.clock.now() < due_at) membership_.poll(due_at - context_.clock.now());
    poll_checkpoint();
    const bool is_last = context_.asked_to_stop() || now_.tick + 1 >= options_.last_tick.value_or(UINT64_MAX);
    if (is_last) finish_checkpoint();
    run_tick(is_last);
    if (!is_last) continue;
    finish_checkpoint();
    spdlog::info("saved tick {}, hash {:016x}", checkpoints_->latest().tick, checkpoints_->latest().hash);
    return;
  }
}

std::vector<std::string> CoordinatorEpoch::read_world() {
  const ManifestEntry& manifest = checkpoints_.emplace(context_, options_, membership_).latest();
  game_ = &manifest.game_among(context_.games);
  if (!options_.game.empty() && options_.game != game_->name)
    throw Refusal(fmt::format("--game: the cluster holds a world of {}", game_->name));
  if (manifest.rules != protocol::rules_hash(*game_)) {
    throw Refusal(
        fmt::format("the cluster's world ran under rules {:016x}, and this build's are {:016x}; pass "
                    "--upgrade to take it on",
                    manifest.rules, protocol::rules_hash(*game_)));
  }
  requests_ = manifest.recent_requests();
  std::vector<std::string> tail;
  journal_at_ = read_journal(membership_.durable_log, manifest, [&](Tick tick, std::string entry) {
    requests_.add(entry_from(*game_, tick, entry).requests);
    tail.push_back(std::move(entry));
    membership_.poll({});
  });
  now_ = {membership_.begin_epoch(*game_), manifest.tick};
  intake_.emplace(context_, membership_, *game_);
  return tail;
}

// Those that want to leave are used only when there is nobody else.
std::vector<Member> CoordinatorEpoch::available_workers() const {
  std::vector<Member> staying;
  std::vector<Member> leaving;
  for (const auto& [member, contact] : membership_.contacts()) {
    const bool is_working = std::ranges::count(workers_, member) != 0;
    if (!contact.hello.is_worker || (!is_working && context_.clock.now() - contact.heard_at > 3 * heartbeat_period))
      continue;
    if (!contact.hello.leaving) staying.push_back(member);
    if (contact.hello.leaving && is_working) leaving.push_back(member);
  }
  // A worker that is busy for long says no hello, and is forgotten.
  for (const Member worker : workers_) {
    if (!membership_.contacts().contains(worker)) staying.push_back(worker);
  }
  std::ranges::stable_partition(staying, [this](Member worker) { return std::ranges::count(workers_, worker) != 0; });
  staying.resize(std::min(staying.size(), most_workers));
  return staying.empty() ? leaving : staying;
}

std::vector<Member> CoordinatorEpoch::gather_workers(size_t least) {
  context_.gauges.set("workers", 0);
  for (const Clock::Time until = context_.clock.now() + time_to_answer;;) {
    membership_.poll(time_to_answer / 3);
    std::vector<Member> workers = available_workers();
    const bool all_expected = least > 1 || !options_.paced;
    const bool time_is_up = context_.clock.now() >= until;
    if (workers.size() >= least && (all_expected || time_is_up)) return workers;
    if (time_is_up && context_.asked_to_stop()) return workers;
  }
}

void CoordinatorEpoch::run_tick(bool is_last) {
  ++now_.tick;
  JournalEntry entry = intake_->collect(now_, requests_);
  if (options_.amend) options_.amend(now_.tick, scripted_);
  for (auto& orders : std::exchange(scripted_, {})) std::ranges::move(orders.second, std::back_inserter(entry.inputs));
  for (Input& input : entry.inputs) input.due = now_.tick;
  TickPlan plan = {.entry = write_entry(*game_, now_.tick, entry.inputs, entry.requests), .wants_scripts = !is_last};
  const Clock::Time asked_at = context_.clock.now();
  const auto written = membership_.durable_log.append_after(logs::journal, plan.entry, journal_at_);
  if (!written) throw EpochStalled("another coordinator has written to the journal");
  journal_at_ = *written;
  context_.gauges.add("journal_seconds_total", std::chrono::duration<double>(context_.clock.now() - asked_at).count());
  context_.gauges.add("journal_bytes_total", static_cast<double>(plan.entry.size()));

  const std::vector<Member> available = available_workers();
  const bool is_stable = balancer_->is_settled() && std::ranges::is_permutation(available, workers_);
  plan.wants_checkpoint = is_last || (checkpoints_->is_due(*game_, now_.tick) && is_stable);
  if (!is_last) {
    // A worker must stay until its part is written.
    const bool saving = checkpoints_->is_under_way() || plan.wants_checkpoint;
    const Balancer::Step step = balancer_->plan(now_.tick, saving ? workers_ : available);
    if (step.layout_changed) plan.new_layout = balancer_->layout();
    plan.wants_samples = step.wants_samples;
  }
  plan.workers = workers_;
  plan.gateways = intake_->list_gateways(now_, requests_, plan.changes_workers());
  if (plan.changes_workers()) spdlog::info("from tick {} there are {} workers", now_.tick, plan.workers_after().size());
  execute(std::move(plan));
}

void CoordinatorEpoch::execute(TickPlan plan) {
  plan.workers = workers_;
  plan.wants_totals = plan.wants_checkpoint;
  Messenger& messenger = membership_.messenger;
  messenger.send(Recipients::everyone, Topic::plan, now_, pack(plan));
  await_reports(plan.all_workers(), plan.wants_checkpoint || plan.new_layout ||
                                        std::ranges::any_of(plan.gateways, &TickPlan::Gateway::is_new));
  workers_ = plan.workers_after();

  TickReport report = {.tick = now_.tick};
  WorldTotals totals;
  for (const Member worker : plan.all_workers()) {
    auto done = unpack<TickReply>(messenger.take(Topic::done, now_, worker).value_or(""));
    for (const TickReply::Orders& orders : done.scripted)
      scripted_[orders.player] = entry_from(*game_, now_.tick + 1, orders.entry).inputs;
    report.loads[worker] = Clock::Time(done.load_microseconds);
    balancer_->record_load(worker, report.loads[worker], std::move(done.samples));
    add_to(report.traffic, done.traffic);
    add_to(totals, done.totals);
  }
  finished_ = now_.tick;
  if (!checkpoints_->is_under_way()) messenger.forget_before(now_);
  if (plan.wants_checkpoint) {
    report.totals = totals;
    checkpoints_->begin(ManifestEntry::of(*game_, now_.tick, totals.hash, journal_at_, requests_.all()), now_.epoch,
                        workers_);
  }
  context_.gauges.set("tick", static_cast<double>(now_.tick));
  context_.gauges.set("workers", static_cast<double>(workers_.size()));
  context_.gauges.set("imbalance", balancer_->imbalance());
  context_.gauges.add(report.traffic);
  if (options_.on_tick) options_.on_tick(report);
}

void CoordinatorEpoch::poll_checkpoint() {
  if (checkpoints_->try_to_commit(3 * timeout_ + 4 * slowest_tick_)) timeout_ = context_.timeout;
}

void CoordinatorEpoch::finish_checkpoint() {
  for (poll_checkpoint(); checkpoints_->is_under_way(); poll_checkpoint()) membership_.poll(retry_pause);
}

void CoordinatorEpoch::await_reports(const std::vector<Member>& workers, bool is_heavy) {
  Clock::Time& slowest = is_heavy ? slowest_heavy_tick_ : slowest_tick_;
  const auto is_late = [this](Member worker) { return !membership_.messenger.has(Topic::done, now_, worker); };
  const Clock::Time started_at = context_.clock.now();
  Clock::Time stepped_at = started_at;
  for (uint64_t steps = membership_.steps_of(workers); std::ranges::any_of(workers, is_late);) {
    if (context_.clock.now() - stepped_at > timeout_ + 2 * std::max(slowest, slowest_tick_)) {
      const Member quietest = std::ranges::min(workers, {}, [this](Member worker) {
        const auto contact = membership_.contacts().find(worker);
        return contact == membership_.contacts().end() ? Clock::Time() : contact->second.heard_at;
      });
      throw EpochStalled(
          fmt::format("tick {} was not finished; worker {} has been silent the longest", now_.tick, name_of(quietest)));
    }
    membership_.poll(retry_pause);
    if (std::exchange(steps, membership_.steps_of(workers)) != steps) stepped_at = context_.clock.now();
  }
  slowest = std::max(context_.clock.now() - stepped_at, slowest * 15 / 16);
  context_.gauges.add("tick_seconds_total", std::chrono::duration<double>(context_.clock.now() - started_at).count());
}

}  // namespace myriad::cluster
