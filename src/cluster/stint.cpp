#include "cluster/stint.h"

#include <spdlog/spdlog.h>

#include <thread>

#include "cluster/strips.h"
#include "sim/script.h"

namespace myriad::cluster {
namespace {

// A sleeper costs about this fraction of one that is awake.
constexpr uint64_t sleepers_to_one_awake = 64;

std::vector<Sample> samples_of(const World& world) {
  std::vector<Sample> samples;
  for (const RegionLoad& region : region_loads(world))
    samples.push_back({region.key, region.entities, region.load * sleepers_to_one_awake + region.entities});
  return samples;
}

std::vector<MappedRegion> map_of(const World& world) {
  std::vector<MappedRegion> map;
  for (const RegionLoad& region : region_loads(world)) map.push_back({region});
  return map;
}

Audit audit_of(const World& world, bool with_commons) {
  const Survey survey(world);
  const Census census = survey.census();
  return {with_commons ? survey.hash() : survey.hash_of_share(), census.entities, census.moving, census.idle,
          census.deaths};
}

}  // namespace

Stint::Stint(const Host& host, const WorkerOptions& options, Station& station, Moment first)
    : host_(host),
      options_(options),
      station_(station),
      post_(station.post),
      game_(*station.game()),
      self_(station.self()),
      now_(first),
      logbook_(host.link, [this] {
        ++station_.hello.steps;
        wait(retry_pause);
      }) {
  station_.intercept = [this](const Missive& missive) {
    if (missive.topic == Topic::wants_samples) wanting_samples_.insert(missive.from);
    return missive.topic == Topic::wants_samples;
  };
}

void Stint::run(Plan first) {
  plan_ = std::move(first);
  roll_.update(plan_);
  if (plan_.manifest != 0) {
    open(plan_);
  } else {
    join();
  }
  for (conclude(); std::ranges::count(ownership_->workers(), self_) != 0; conclude()) {
    plan_ = await_plan();
    roll_.update(plan_);
    step();
  }
}

void Stint::open(const Plan& plan) {
  const Stored stored = logbook_.at(logs::manifests, plan.manifest);
  if (!stored.ok()) throw Overtaken();
  ownership_.emplace(plan.new_layout.value_or(Layout()));
  adopt(load_share(logbook_, Manifest::read(stored.bytes), game_, share(), plan.workers.front() == self_, [this] {
    ++station_.hello.steps;
    wait({});
  }));
}

void Stint::adopt(std::unique_ptr<World> world) {
  world_ = std::move(world);
  world_->run_on(options_.parallel);
  world_->work_with(*this);
  effort_at_start_ = options_.effort(*world_);
}

Plan Stint::await_plan() {
  for (const Moment next = {now_.epoch, now_.tick + 1};;) {
    if (const auto body = post_.take(Topic::plan, next)) {
      post_.forget_before(now_);
      now_ = next;
      return unpack<Plan>(*body);
    }
    for (const Member gateway : std::exchange(wanting_samples_, {}))
      post_.send(gateway, Topic::samples, {}, pack(map_of(*world_)));
    if (writer_.is_under_way()) {
      const Moment begun = {now_.epoch, writer_.tick()};
      if (const auto part = writer_.write_piece(logbook_))
        post_.send(Audience::coordinators, Topic::saved, begun, pack(*part));
      ++station_.hello.steps;
    }
    wait(writer_.is_under_way() ? Clock::Time() : heartbeat);
  }
}

void Stint::step() {
  effort_at_start_ = options_.effort(*world_);
  std::erase_if(feeds_, [this](const auto& entry) { return !roll_.gateways().contains(entry.first); });
  world_->step(entry_from(game_, now_.tick, plan_.entry).inputs);
  rethrow_failure();
  world_->commit();
  for (const Letter& letter : world_->letters_landed()) {
    for (const Id to : letter.to) {
      if (!is_service(to) || game_.is_shared(to)) continue;
      kept_services_.erase(to);
      if (ownership_->of_services(player_of(to)) != self_) continue;
      for (auto& entry : feeds_) entry.second.note_service(to);
    }
  }
  if (const auto incidents = world_->incidents(); !incidents.empty() && host_.clock.now() >= next_incident_report_at_) {
    next_incident_report_at_ = host_.clock.now() + std::chrono::minutes(1);
    spdlog::error("tick {}: {} (1 of {})", now_.tick, incidents.front().text(), incidents.size());
  }
  if (plan_.workers.front() == self_) send_commons();
}

Verdicts Stint::arbitrate(std::span<const Letter> landing) {
  Verdicts verdicts;
  sheltered([&] {
    std::string ruling;
    if (plan_.workers.front() == self_) {
      CargoWriter out(game_, now_.tick);
      Borrower borrower = borrower_for(now_.tick - 1);
      out.verdicts(borrower.arbitrate(landing));
      rethrow_failure();
      ruling = out.bits.take();
      trade_.letter_bytes += post_.send(Audience::everyone, Topic::ruling, now_, ruling);
      // Everyone waits for it, and a NATS on this machine would otherwise wait behind this worker's tick.
      std::this_thread::yield();
    } else {
      ruling = await(Topic::ruling, now_.tick, plan_.workers.front());
    }
    lending_.reset();
    CargoReader in(game_, now_.tick, std::move(ruling));
    Verdicts read = in.verdicts(landmarks_);
    finish(in.bits);
    verdicts = std::move(read);
  });
  return verdicts;
}

void Stint::update_borders() {
  sheltered([&] {
    for (const Member other : others_among(plan_.workers)) {
      CargoReader in(game_, now_.tick - 1, await(Topic::borders, now_.tick - 1, other));
      in.strips(*world_);
      finish(in.bits);
    }
  });
}

void Stint::trade(StepOutput& produced) {
  sheltered([&] {
    CargoWriter letters(game_, now_.tick);
    letters.letters(produced.letters);
    trade_.letter_bytes += post_.send(Audience::everyone, Topic::letters, now_, letters.bits.take());
    std::map<Member, CargoWriter> leaving;
    for (const Member other : others_among(plan_.workers)) leaving.try_emplace(other, game_, now_.tick);
    for (const Traveller& traveller : produced.travellers) {
      const Member owner = ownership_->of_region(traveller.home(game_));
      if (owner == self_) continue;
      leaving.at(owner).add_traveller(traveller);
      ++trade_.crossings;
    }
    for (auto& [other, out] : leaving) {
      out.end();
      trade_.traveller_bytes += post_.send(other, Topic::travellers, now_, out.bits.take());
    }
    for (auto& [gateway, feed] : feeds_) feed.note_step(*world_, produced, roll_.gateways().at(gateway));

    for (const Member other : others_among(plan_.workers)) {
      CargoReader mail(game_, now_.tick, await(Topic::letters, now_.tick, other));
      mail.letters(produced.letters);
      finish(mail.bits);
      CargoReader coming(game_, now_.tick, await(Topic::travellers, now_.tick, other));
      coming.travellers(produced.travellers);
      finish(coming.bits);
    }
  });
}

void Stint::conclude() {
  for (const auto& entry : roll_.gateways()) {
    if (const auto [feed, added] = feeds_.try_emplace(entry.first, game_); added)
      feed->second.note_every_service(*world_);
  }
  if (plan_.new_layout && plan_.manifest == 0) hand_over();
  const bool stays = std::ranges::count(ownership_->workers(), self_) != 0;
  Done done;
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
      feed.note_state(*world_, roll_.gateways().at(gateway), changed, plan_.new_layout.has_value());
      trade_.feed_bytes += post_.send(gateway, Topic::feed, now_, feed.take_dispatch());
    }
    done.scripted = run_scripts(scripted, holdings);
  } else {
    for (auto& [gateway, feed] : feeds_) post_.send(gateway, Topic::feed, now_, feed.take_dispatch());
  }
  done.load_microseconds = (options_.effort(*world_) - effort_at_start_).count();
  const bool has_commons = ownership_->workers().front() == self_;
  if (stays && plan_.wants_samples) done.samples = samples_of(*world_);
  if (stays && plan_.wants_audit) done.audit = audit_of(*world_, has_commons);
  if (stays && plan_.wants_checkpoint) writer_.begin(*world_, has_commons);
  report(std::move(done));
}

void Stint::send_borders(std::span<const Region* const> changed) {
  std::map<Member, CargoWriter> strips;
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
    trade_.border_bytes += post_.send(other, Topic::borders, now_, out.bits.take());
  }
}

void Stint::report(Done done) {
  done.trade = std::exchange(trade_, {});
  post_.send(Audience::coordinators, Topic::done, now_, pack(done));
  host_.gauges.set("tick", static_cast<double>(now_.tick));
  host_.gauges.count_regions(*world_);
  host_.gauges.add("load_seconds_total", static_cast<double>(done.load_microseconds) / 1e6);
  host_.gauges.add(done.trade);
}

void Stint::wait(Clock::Time longest) {
  lend();
  station_.listen(longest);
  if (station_.is_over(now_.epoch)) throw EpochOver();
  lend();
  if (!host_.asked_to_stop()) return;
  station_.hello.leaving = true;
  if (!leaving_since_) leaving_since_ = host_.clock.now();
  if (host_.clock.now() - *leaving_since_ > options_.longest_drain || station_.silence() > 2 * host_.patience)
    throw EpochOver();
}

std::string Stint::await(Topic topic, Tick tick, Member from) {
  for (;; wait(heartbeat)) {
    if (auto body = post_.take(topic, {now_.epoch, tick}, from)) return std::move(*body);
  }
}

std::vector<Member> Stint::others_among(std::vector<Member> workers) const {
  std::erase(workers, self_);
  return workers;
}

void Stint::sheltered(const std::function<void()>& work) {
  try {
    if (!failure_) work();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void Stint::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace myriad::cluster
