#include "cluster/worker/worker_epoch.h"

#include <spdlog/spdlog.h>

#include <thread>

#include "cluster/worker/borders.h"
#include "sim/game/script.h"

namespace myriad::cluster {
namespace {

// A sleeper costs about this fraction of one that is awake.
constexpr uint64_t sleepers_to_one_awake = 64;

std::vector<RegionSample> samples_of(const World& world) {
  std::vector<RegionSample> samples;
  for (const RegionLoad& region : region_loads(world))
    samples.push_back({region.key, region.entities, region.load * sleepers_to_one_awake + region.entities});
  return samples;
}

std::vector<MappedRegion> map_of(const World& world) {
  std::vector<MappedRegion> map;
  for (const RegionLoad& region : region_loads(world)) map.push_back({region});
  return map;
}

WorldTotals totals_of(const World& world, bool with_commons) {
  const Survey survey(world);
  const Census census = survey.census();
  return {with_commons ? survey.hash() : survey.hash_of_share(), census.entities, census.moving, census.idle,
          census.deaths};
}

}  // namespace

WorkerEpoch::WorkerEpoch(const RoleContext& context, const WorkerOptions& options, MemberConnection& connection,
                         EpochTick first)
    : context_(context),
      options_(options),
      connection_(connection),
      messenger_(connection.messenger),
      game_(*connection.game()),
      self_(connection.self()),
      now_(first),
      durable_log_(context.link, [this] {
        ++connection_.hello.steps;
        wait(retry_pause);
      }) {
  connection_.intercept = [this](const ClusterMessage& message) {
    if (message.topic == Topic::wants_samples) wanting_samples_.insert(message.from);
    return message.topic == Topic::wants_samples;
  };
}

void WorkerEpoch::run(TickPlan first) {
  plan_ = std::move(first);
  presence_.update(plan_);
  if (plan_.manifest != 0) {
    open(plan_);
  } else {
    join();
  }
  for (conclude(); std::ranges::count(ownership_->workers(), self_) != 0; conclude()) {
    plan_ = await_plan();
    presence_.update(plan_);
    step();
  }
}

void WorkerEpoch::open(const TickPlan& plan) {
  const LogResult stored = durable_log_.at(logs::manifests, plan.manifest);
  if (!stored.ok()) throw LogTruncated();
  ownership_.emplace(plan.new_layout.value_or(Layout()));
  adopt(load_share(durable_log_, Manifest::read(stored.bytes), game_, share(), plan.workers.front() == self_, [this] {
    ++connection_.hello.steps;
    wait({});
  }));
}

void WorkerEpoch::adopt(std::unique_ptr<World> world) {
  world_ = std::move(world);
  world_->run_on(options_.parallel);
  world_->work_with(*this);
  effort_at_start_ = options_.effort(*world_);
}

TickPlan WorkerEpoch::await_plan() {
  for (const EpochTick next = {now_.epoch, now_.tick + 1};;) {
    if (const auto body = messenger_.take(Topic::plan, next)) {
      messenger_.forget_before(now_);
      now_ = next;
      return unpack<TickPlan>(*body);
    }
    for (const Member gateway : std::exchange(wanting_samples_, {}))
      messenger_.send(gateway, Topic::samples, {}, pack(map_of(*world_)));
    if (writer_.is_under_way()) {
      const EpochTick begun = {now_.epoch, writer_.tick()};
      if (const auto part = writer_.write_piece(durable_log_))
        messenger_.send(Recipients::coordinators, Topic::saved, begun, pack(*part));
      ++connection_.hello.steps;
    }
    wait(writer_.is_under_way() ? Clock::Time() : heartbeat_period);
  }
}

void WorkerEpoch::step() {
  effort_at_start_ = options_.effort(*world_);
  std::erase_if(feeds_, [this](const auto& entry) { return !presence_.gateways().contains(entry.first); });
  world_->step(entry_from(game_, now_.tick, plan_.entry).inputs);
  rethrow_failure();
  world_->commit();
  for (const FarMessage& far_message : world_->far_messages_landed()) {
    for (const Id to : far_message.to) {
      if (!is_service(to) || game_.is_shared(to)) continue;
      kept_services_.erase(to);
      if (ownership_->of_services(player_of(to)) != self_) continue;
      for (auto& entry : feeds_) entry.second.note_service(to);
    }
  }
  if (const auto incidents = world_->incidents();
      !incidents.empty() && context_.clock.now() >= next_incident_report_at_) {
    next_incident_report_at_ = context_.clock.now() + std::chrono::minutes(1);
    spdlog::error("tick {}: {} (1 of {})", now_.tick, incidents.front().text(), incidents.size());
  }
  if (plan_.workers.front() == self_) send_commons();
}

Verdicts WorkerEpoch::arbitrate(std::span<const FarMessage> landing) {
  Verdicts verdicts;
  sheltered([&] {
    std::string ruling;
    if (plan_.workers.front() == self_) {
      WorldPartWriter out(game_, now_.tick);
      RemoteSurvey remote_survey = remote_survey_for(now_.tick - 1);
      out.verdicts(remote_survey.arbitrate(landing));
      rethrow_failure();
      ruling = out.bits.take();
      traffic_.far_message_bytes += messenger_.send(Recipients::everyone, Topic::ruling, now_, ruling);
      // Everyone waits for it, and a NATS on this machine would otherwise wait behind this worker's tick.
      std::this_thread::yield();
    } else {
      ruling = await(Topic::ruling, now_.tick, plan_.workers.front());
    }
    lending_.reset();
    WorldPartReader in(game_, now_.tick, std::move(ruling));
    Verdicts read = in.verdicts(landmarks_);
    finish(in.bits);
    verdicts = std::move(read);
  });
  return verdicts;
}

void WorkerEpoch::update_borders() {
  sheltered([&] {
    for (const Member other : others_among(plan_.workers)) {
      WorldPartReader in(game_, now_.tick - 1, await(Topic::borders, now_.tick - 1, other));
      in.strips(*world_);
      finish(in.bits);
    }
  });
}

void WorkerEpoch::trade(StepOutput& produced) {
  sheltered([&] {
    WorldPartWriter far_messages(game_, now_.tick);
    far_messages.far_messages(produced.far_messages);
    traffic_.far_message_bytes +=
        messenger_.send(Recipients::everyone, Topic::far_messages, now_, far_messages.bits.take());
    std::map<Member, WorldPartWriter> leaving;
    for (const Member other : others_among(plan_.workers)) leaving.try_emplace(other, game_, now_.tick);
    for (const BorderCrossing& crossing : produced.crossings) {
      const Member owner = ownership_->of_region(crossing.home(game_));
      if (owner == self_) continue;
      leaving.at(owner).add_crossing(crossing);
      ++traffic_.crossings;
    }
    for (auto& [other, out] : leaving) {
      out.end();
      traffic_.crossing_bytes += messenger_.send(other, Topic::crossings, now_, out.bits.take());
    }
    for (auto& [gateway, feed] : feeds_) feed.note_step(*world_, produced, presence_.gateways().at(gateway));

    for (const Member other : others_among(plan_.workers)) {
      WorldPartReader mail(game_, now_.tick, await(Topic::far_messages, now_.tick, other));
      mail.far_messages(produced.far_messages);
      finish(mail.bits);
      WorldPartReader coming(game_, now_.tick, await(Topic::crossings, now_.tick, other));
      coming.crossings(produced.crossings);
      finish(coming.bits);
    }
  });
}

void WorkerEpoch::conclude() {
  for (const auto& entry : presence_.gateways()) {
    if (const auto [feed, added] = feeds_.try_emplace(entry.first, game_); added)
      feed->second.note_every_service(*world_);
  }
  if (plan_.new_layout && plan_.manifest == 0) hand_over();
  const bool stays = std::ranges::count(ownership_->workers(), self_) != 0;
  TickReply done;
  if (stays) {
    lending_ = now_.tick;
    const std::vector<const Region*> changed =
        plan_.new_layout ? Survey(*world_).regions()
                         : std::vector(world_->changed_regions().begin(), world_->changed_regions().end());
    const std::vector<Player> scripted =
        plan_.wants_scripts ? computer_players(Survey(*world_)) : std::vector<Player>();
    send_borders(changed);
    const std::map<Member, Holdings> holdings = trade_holdings(scripted);
    for (auto& [gateway, feed] : feeds_) {
      feed.note_state(*world_, presence_.gateways().at(gateway), changed, plan_.new_layout.has_value());
      traffic_.feed_bytes += messenger_.send(gateway, Topic::feed, now_, feed.take_update());
    }
    done.scripted = run_scripts(scripted, holdings);
  } else {
    for (auto& [gateway, feed] : feeds_) messenger_.send(gateway, Topic::feed, now_, feed.take_update());
  }
  done.load_microseconds = (options_.effort(*world_) - effort_at_start_).count();
  const bool has_commons = ownership_->workers().front() == self_;
  if (stays && plan_.wants_samples) done.samples = samples_of(*world_);
  if (stays && plan_.wants_totals) done.totals = totals_of(*world_, has_commons);
  if (stays && plan_.wants_checkpoint) writer_.begin(*world_, has_commons);
  report(std::move(done));
}

void WorkerEpoch::send_borders(std::span<const Region* const> changed) {
  std::map<Member, WorldPartWriter> strips;
  for (const Member other : others_among(ownership_->workers())) strips.try_emplace(other, game_, now_.tick);
  std::vector<Member> readers;
  for (const Region* region : strips.empty() ? std::span<const Region* const>() : changed) {
    readers.clear();
    for (size_t side = 0; side < region->neighbours().size() && !region->key.is_hold(); ++side) {
      const Region* beside = region->around[side];
      const Member owner = beside != nullptr && beside->owned ? self_ : ownership_->of_region(region->key.beside(side));
      if (owner != self_ && std::ranges::count(readers, owner) == 0) readers.push_back(owner);
    }
    for (const Member reader : readers) {
      add_strip_for_reader(
          strips.at(reader), game_, *region, [&](const RegionKey& key) { return ownership_->of_region(key) == reader; },
          plan_.new_layout ? Since::never : Since::last_tick);
    }
  }
  for (auto& [other, out] : strips) {
    out.end();
    traffic_.border_bytes += messenger_.send(other, Topic::borders, now_, out.bits.take());
  }
}

void WorkerEpoch::report(TickReply done) {
  done.traffic = std::exchange(traffic_, {});
  messenger_.send(Recipients::coordinators, Topic::done, now_, pack(done));
  context_.gauges.set("tick", static_cast<double>(now_.tick));
  context_.gauges.count_regions(*world_);
  context_.gauges.add("load_seconds_total", static_cast<double>(done.load_microseconds) / 1e6);
  context_.gauges.add(done.traffic);
}

void WorkerEpoch::wait(Clock::Time longest) {
  lend();
  connection_.listen(longest);
  if (connection_.is_over(now_.epoch)) throw EpochOver();
  lend();
  if (!context_.asked_to_stop()) return;
  connection_.hello.leaving = true;
  if (!leaving_since_) leaving_since_ = context_.clock.now();
  if (context_.clock.now() - *leaving_since_ > options_.longest_drain || connection_.silence() > 2 * context_.timeout)
    throw EpochOver();
}

std::string WorkerEpoch::await(Topic topic, Tick tick, Member from) {
  for (;; wait(heartbeat_period)) {
    if (auto body = messenger_.take(topic, {now_.epoch, tick}, from)) return std::move(*body);
  }
}

std::vector<Member> WorkerEpoch::others_among(std::vector<Member> workers) const {
  std::erase(workers, self_);
  return workers;
}

void WorkerEpoch::sheltered(const std::function<void()>& work) {
  try {
    if (!failure_) work();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void WorkerEpoch::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace myriad::cluster
