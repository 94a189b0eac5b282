#include "cluster/worker/worker_epoch.h"

#include <spdlog/spdlog.h>

#include "cluster/worker/handover.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"
#include "sim/query/world_hash.h"

namespace myriad::cluster {
namespace {

// A sleeper costs about this fraction of one that is awake.
constexpr uint64_t sleepers_to_one_awake = 64;

std::vector<RegionSample> samples_of(const Simulation& world) {
  std::vector<RegionSample> samples;
  for (const RegionLoad& region : region_loads(world))
    samples.push_back({region.key, region.entities, region.load * sleepers_to_one_awake + region.entities});
  return samples;
}

std::vector<MappedRegion> map_of(const Simulation& world) {
  std::vector<MappedRegion> map;
  for (const RegionLoad& region : region_loads(world)) map.push_back({region});
  return map;
}

WorldTotals totals_of(const Simulation& world, bool with_shared_state) {
  const Survey survey(world);
  const Census census = survey.census();
  return {with_shared_state ? survey.hash() : partition_hash(survey), census.entities, census.moving, census.idle,
          census.deaths};
}

PartitionMap partition_map_after(const TickPlan& plan) {
  const auto ownership = std::make_shared<const Ownership>(plan.new_layout.value_or(Layout()));
  return {ownership->workers(), [ownership](const RegionKey& key) { return ownership->of_region(key); },
          [ownership](Player player) { return ownership->of_services(player); }};
}

}  // namespace

WorkerEpoch::WorkerEpoch(const RoleContext& context, const WorkerOptions& options, MemberConnection& connection,
                         EpochTick first)
    : context_(context),
      options_(options),
      connection_(connection),
      game_(*connection.game()),
      now_(first),
      link_(context, connection, first.epoch, options.longest_drain),
      durable_log_(context.link,
                   [this] {
                     ++connection_.hello.steps;
                     link_.wait(retry_pause);
                   }),
      scripts_(link_) {
  connection_.intercept = [this](const ClusterMessage& message) {
    if (message.topic == Topic::wants_samples) wanting_samples_.insert(message.from);
    return message.topic == Topic::wants_samples;
  };
  link_.while_waiting = [this] {
    if (partition_) partition_->answer_queries();
  };
}

void WorkerEpoch::run(TickPlan first) {
  plan_ = std::move(first);
  gateways_.follow(plan_);
  if (plan_.manifest != 0) {
    load_checkpoint();
  } else {
    adopt(receive_shared_state(game_, now_.tick, plan_, link_));
  }
  for (finish_tick(); partition_; finish_tick()) {
    plan_ = await_plan();
    gateways_.follow(plan_);
    run_tick();
  }
}

void WorkerEpoch::load_checkpoint() {
  const LogResult stored = durable_log_.at(logs::manifests, plan_.manifest);
  if (!stored.ok()) throw LogTruncated();
  const Member self = link_.self();
  PartitionMap map = partition_map_after(plan_);
  const BatchSource batches = batches_in(durable_log_, [this] {
    ++connection_.hello.steps;
    link_.wait({});
  });
  adopt(cluster::load_checkpoint(ManifestEntry::read(stored.bytes), batches, game_, map.scope_of(self)).world);
  // The first worker counts all the deaths so far.
  if (plan_.workers.front() != self) world_->restore(world_->globals(), 0);
  partition_.emplace(*world_, self, std::move(map), link_);
}

void WorkerEpoch::adopt(std::unique_ptr<Simulation> world) {
  world_ = std::move(world);
  world_->run_on(options_.parallel);
  if (options_.on_world) world_observer_ = options_.on_world(*world_);
  effort_at_start_ = options_.effort(*world_);
}

TickPlan WorkerEpoch::await_plan() {
  Messenger& messenger = connection_.messenger;
  for (const EpochTick next = {now_.epoch, now_.tick + 1};;) {
    if (const auto body = messenger.take(Topic::plan, next)) {
      messenger.forget_before(now_);
      now_ = next;
      return unpack<TickPlan>(*body);
    }
    for (const Member gateway : std::exchange(wanting_samples_, {}))
      messenger.send(gateway, Topic::samples, {}, pack(map_of(*world_)));
    if (writer_.is_under_way()) {
      const Tick begun = writer_.tick();
      if (const auto part = writer_.write_some(durable_log_))
        link_.send_now(Recipients::coordinators, Topic::saved, begun, pack(*part));
      ++connection_.hello.steps;
    }
    link_.wait(writer_.is_under_way() ? Clock::Time() : heartbeat_period);
  }
}

void WorkerEpoch::run_tick() {
  effort_at_start_ = options_.effort(*world_);
  partition_->begin_tick(entry_from(game_, now_.tick, plan_.entry).inputs);
  link_.wait_until([this] { return partition_->arbitrate(); });
  partition_->step_interior();
  link_.wait_until([this] { return partition_->step_border(); });
  gateways_.note_step(*world_);
  link_.wait_until([this] { return partition_->commit(); });
  link_.traffic.crossings += partition_->crossings_sent();
  note_changed_services();
  log_incidents();
  if (plan_.workers.front() == link_.self()) send_shared_state(*world_, plan_, link_);
}

void WorkerEpoch::note_changed_services() {
  for (const FarMessage& far_message : world_->far_messages_landed()) {
    for (const Id to : far_message.to) {
      if (!is_service(to) || game_.is_shared(to)) continue;
      scripts_.forget_service(to);
      if (world_->owns_services_of(player_of(to))) gateways_.note_service(to);
    }
  }
}

void WorkerEpoch::log_incidents() {
  const std::span<const Incident> incidents = world_->incidents();
  if (incidents.empty() || context_.clock.now() < next_incident_report_at_) return;
  next_incident_report_at_ = context_.clock.now() + std::chrono::minutes(1);
  spdlog::error("tick {}: {} (1 of {})", now_.tick, incidents.front().text(), incidents.size());
}

void WorkerEpoch::finish_tick() {
  gateways_.add_feeds(*world_);
  if (plan_.new_layout && plan_.manifest == 0) hand_over();
  TickReply reply;
  if (partition_) {
    reply.scripted = publish_and_run_scripts();
  } else {
    gateways_.send(link_, now_.tick);
  }
  reply.load_microseconds = (options_.effort(*world_) - effort_at_start_).count();
  if (partition_) {
    const bool is_first = partition_->map().partitions.front() == link_.self();
    if (plan_.wants_samples) reply.samples = samples_of(*world_);
    if (plan_.wants_totals) reply.totals = totals_of(*world_, is_first);
    if (plan_.wants_checkpoint) writer_.begin(*world_, is_first);
  }
  report(std::move(reply));
}

void WorkerEpoch::hand_over() {
  PartitionMap next = partition_map_after(plan_);
  if (partition_) send_handover(*world_, next, gateways_, link_);
  partition_.reset();
  scripts_.forget_services();
  if (std::ranges::count(next.partitions, link_.self()) == 0) return;
  world_->limit_to(next.scope_of(link_.self()));
  receive_handover(*world_, plan_.workers, gateways_, link_);
  partition_.emplace(*world_, link_.self(), std::move(next), link_);
}

std::vector<TickReply::Orders> WorkerEpoch::publish_and_run_scripts() {
  const bool layout_changed = plan_.new_layout.has_value();
  const std::vector<const RegionState*> changed =
      partition_->send_borders(layout_changed ? BorderUpdate::always : BorderUpdate::if_changed);
  link_.flush();
  const std::vector<Player> scripted = plan_.wants_scripts ? computer_players(Survey(*world_)) : std::vector<Player>();
  const std::map<Member, Holdings> holdings = exchange_holdings(scripted);
  gateways_.note_state(*world_, changed, layout_changed);
  gateways_.send(link_, now_.tick);
  return scripts_.run(*world_, partition_->map(), scripted, holdings, gateways_.presence());
}

std::map<Member, Holdings> WorkerEpoch::exchange_holdings(std::span<const Player> scripted) {
  std::map<Member, Holdings> all;
  Holdings& own = all[link_.self()];
  for (const Player player : scripted) own.scripted.push_back(!world_->regions().held_by(player).empty());
  own.coverage_changes = gateways_.update_coverage(*world_, plan_.changes_workers());
  link_.send_now(Recipients::everyone, Topic::holdings, now_.tick, pack(own));
  for (const Member worker : partition_->map().partitions) {
    if (worker != link_.self()) all[worker] = unpack<Holdings>(link_.await(Topic::holdings, now_.tick, worker));
  }
  for (const auto& entry : all) {
    if (entry.second.scripted.size() != scripted.size()) throw CorruptData("the workers disagree on who has a script");
    for (const CoverageChange& change : entry.second.coverage_changes) gateways_.apply(change);
  }
  return all;
}

void WorkerEpoch::report(TickReply reply) {
  reply.traffic = std::exchange(link_.traffic, {});
  link_.send_now(Recipients::coordinators, Topic::done, now_.tick, pack(reply));
  context_.gauges.set("tick", static_cast<double>(now_.tick));
  context_.gauges.count_regions(*world_);
  context_.gauges.add("load_seconds_total", static_cast<double>(reply.load_microseconds) / 1e6);
  context_.gauges.add(reply.traffic);
}

}  // namespace myriad::cluster
