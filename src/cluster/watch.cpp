#include "cluster/watch.h"

#include <spdlog/spdlog.h>

#include "cluster/checkpoints.h"

namespace myriad::cluster {
namespace {

// It may seal one tick while it still has the one before to run, so that it works while the workers do.
constexpr Tick most_ticks_sealed_ahead = 2;

}  // namespace

Watch::Watch(const Host& host, const GatewayRole& role) : host_(host), role_(role), station_(host, false) {
  station_.intercept = [this](const Missive& missive) { return intercept(missive); };
}

void Watch::run(std::vector<AccountChange> unwritten) {
  if (!load_accounts()) return;
  for (AccountChange& change : unwritten) accounts_->note(std::move(change));
  const Clock::Time begun_at = host_.clock.now();
  while (!host_.asked_to_stop()) {
    const Clock::Time until_round = server_ ? server_->gateway().next_round_at() - host_.clock.now() : heartbeat;
    station_.listen(std::min(server_ ? role_.poll_period : heartbeat, until_round));
    keep_up();
    if (server_) server_->attend({});
    do answer_call();
    while (follow());
    if (staff_) staff_();
    if (!server_ && host_.clock.now() - begun_at > 3 * host_.patience) turn_callers_away();
  }
}

std::vector<AccountChange> Watch::end(const std::string& reason) {
  station_.hello.leaving = true;
  station_.greet();
  if (server_) server_->gateway().close_all(reason);
  staff_ = {};
  host_.gauges.set("serving", 0);
  return accounts_ ? accounts_->take_unwritten() : std::vector<AccountChange>();
}

// So that they try another gateway.
void Watch::turn_callers_away() {
  for (const net::Event& event : role_.network.poll({})) {
    if (event.type == net::Event::Type::opened) role_.network.close(event.connection, "the world is out of reach");
  }
}

bool Watch::intercept(const Missive& missive) {
  if (missive.topic != Topic::plan) return hear_sibling(missive);
  if (missive.moment.epoch == station_.epoch()) hear_plan(missive);
  return true;
}

void Watch::hear_plan(const Missive& missive) {
  auto plan = unpack<Plan>(missive.body);
  const Tick tick = missive.moment.tick;
  if (std::ranges::count(plan.gateways, self(), &Plan::Gateway::member) != 0) {
    if (epoch_ == 0) epoch_ = missive.moment.epoch;
    plans_.emplace(tick, std::move(plan));
  } else if (epoch_ == 0) {
    station_.post.forget_before(missive.moment);
  } else {
    last_unlisted_ = std::max(last_unlisted_, tick);
  }
}

void Watch::keep_up() {
  if (epoch_ == 0) return;
  if (station_.is_over(epoch_)) throw OutOfStep("its epoch is over");
  if (station_.silence() > 3 * host_.patience) throw OutOfStep("it hears no coordinator");
  if (shadow_ && last_unlisted_ > shadow_->world().tick()) throw OutOfStep("the coordinator has given up on it");
  if (accounts_->has_lost_track()) throw OutOfStep("it has missed changes to the accounts");
  // Once a later plan has been sent, so has everything for the tick that it needs.
  const Tick needed = shadow_ ? shadow_->world().tick() + 1 : plans_.begin()->first;
  const bool overtaken = last_unlisted_ > needed || (!plans_.empty() && plans_.rbegin()->first > needed);
  if (!overtaken) {
    stuck_since_.reset();
  } else if (!stuck_since_) {
    stuck_since_ = host_.clock.now();
  } else if (host_.clock.now() - *stuck_since_ > host_.patience / 2) {
    throw OutOfStep("a message was lost");
  }
}

bool Watch::follow() {
  if (plans_.empty()) return false;
  auto& [tick, next] = *plans_.begin();
  const Moment moment = {epoch_, tick};
  const bool is_next = shadow_ ? tick == shadow_->world().tick() + 1
                               : std::ranges::find(next.gateways, self(), &Plan::Gateway::member)->is_new;
  if (!is_next || !Shadow::has_come(station_.post, moment, next, !shadow_)) return false;
  Plan plan = std::move(next);
  plans_.erase(plans_.begin());
  roll_.update(plan);
  workers_ = plan.workers_after();
  if (shadow_) {
    run_tick(std::move(plan));
  } else {
    const std::string marks = station_.post.take(Topic::marks, moment).value_or("");
    BitReader in(marks);
    marks_.add(read_marks(in));
    shadow_ = std::make_unique<Shadow>(*station_.game(), station_.post, moment, std::move(plan), role_.parallel);
  }
  if (!shadow_->fault().empty()) {
    host_.gauges.add("divergences_total");
    throw OutOfStep(shadow_->fault());
  }
  stuck_since_.reset();
  station_.post.forget_before({epoch_, moment.tick + 1});
  station_.hello.steps = moment.tick;
  if (!server_) station_.greet();
  host_.gauges.set("tick", static_cast<double>(moment.tick));
  host_.gauges.count_regions(shadow_->world());
  return true;
}

void Watch::run_tick(Plan plan) {
  World& world = shadow_->world();
  Entry entry = entry_from(world.game(), world.tick() + 1, plan.entry);
  shadow_->prepare({epoch_, entry.tick}, std::move(plan));
  marks_.add(entry.marks);
  if (!server_) return world.advance(std::move(entry.inputs));
  if (sealed_.empty()) throw OutOfStep("a tick was run without its inputs");
  SealedTick sealed = std::move(sealed_.front());
  sealed_.pop_front();
  sealed.inputs = std::move(entry.inputs);
  server_->gateway().note_marks(entry.marks);
  // The coordinator drops a command if another gateway got a later one of that client in first.
  std::erase_if(sealed.receipts, [this](const Receipt& receipt) {
    if (!marks_.has_passed_over(receipt.player, receipt.client, receipt.request)) return false;
    server_->gateway().withdraw(receipt);
    return true;
  });
  server_->run_tick(std::move(sealed));
  server_->gateway().play_scripts([this](Player player) { return !is_ward(player); });
}

void Watch::open_server() {
  accounts_->commit();
  accounts_->refresh();
  accounts_->take_news();
  GatewayOptions options = role_.options;
  options.siblings = this;
  Journal& journal = *this;
  server_ = std::make_unique<Server>(shadow_->world(), role_.network, host_.clock, journal, role_.metrics, options);
  last_answered_ = shadow_->world().tick();
  if (role_.staff) staff_ = role_.staff(*server_, [this] { return map_world(); });
  host_.gauges.set("serving", 1);
  spdlog::info("gateway {} serves from tick {}", name_of(self()), last_answered_);
}

void Watch::answer_call() {
  if (!shadow_) return;
  const World& world = shadow_->world();
  const Moment moment = {epoch_, std::max(last_answered_, world.tick()) + 1};
  if (moment.tick > world.tick() + most_ticks_sealed_ahead || !station_.post.take(Topic::call, moment)) return;
  if (!server_) open_server();
  Gateway& gateway = server_->gateway();
  gateway.sequencer().seal();
  SealedTick& sealed = sealed_.emplace_back(gateway.sequencer().take_durable().value_or(SealedTick()));
  Batch batch;
  std::vector<Mark> marks;
  for (const Receipt& receipt : sealed.receipts) {
    if (receipt.client == 0) continue;
    marks.push_back({receipt.player, receipt.client, receipt.request, moment.tick});
    batch.commands.push_back({receipt.first_input, receipt.inputs});
  }
  batch.entry = write_entry(world.game(), moment.tick, sealed.inputs, marks);
  if (Attendance attendance = take_attendance(); attendance != attendance_)
    batch.attendance = attendance_ = std::move(attendance);
  station_.post.send(Audience::coordinators, Topic::batch, moment, pack(batch));
  last_answered_ = moment.tick;
}

}  // namespace myriad::cluster
