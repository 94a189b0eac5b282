#include "cluster/gateway/gateway_epoch.h"

#include <spdlog/spdlog.h>

#include "cluster/log/checkpoints.h"

namespace myriad::cluster {
namespace {

// It may seal one tick while it still has the one before to run, so that it works while the workers do.
constexpr Tick most_ticks_sealed_ahead = 2;

class Interrupted : public std::exception {};

}  // namespace

GatewayEpoch::GatewayEpoch(const RoleContext& context, const GatewayRole& role)
    : context_(context), role_(role), connection_(context, false), roster_(connection_.self()) {
  connection_.intercept = [this](const ClusterMessage& message) { return intercept(message); };
}

void GatewayEpoch::run(std::vector<AccountChange> unwritten) {
  if (!load_accounts()) return;
  for (AccountChange& change : unwritten) peers_->accounts().note(std::move(change));
  const Clock::Time begun_at = context_.clock.now();
  while (!context_.asked_to_stop()) {
    const Clock::Time until_round =
        server_ ? server_->gateway().lobby().next_tick_at() - context_.clock.now() : heartbeat_period;
    connection_.listen(std::min(server_ ? role_.poll_period : heartbeat_period, until_round));
    check_in_sync();
    if (server_) server_->poll({});
    do send_inputs();
    while (apply_next_plan());
    if (between_turns_) between_turns_();
    if (!server_ && context_.clock.now() - begun_at > 3 * context_.timeout) reject_connections();
  }
}

std::vector<AccountChange> GatewayEpoch::end(const std::string& reason) {
  connection_.hello.leaving = true;
  connection_.send_hello();
  if (server_) server_->gateway().close_all(reason);
  between_turns_ = {};
  context_.gauges.set("serving", 0);
  return peers_ ? peers_->accounts().take_unwritten() : std::vector<AccountChange>();
}

// So that they try another gateway.
void GatewayEpoch::reject_connections() {
  for (const net::Event& event : role_.network.poll({})) {
    if (event.type == net::Event::Type::opened) role_.network.close(event.connection, "the world is out of reach");
  }
}

bool GatewayEpoch::load_accounts() {
  DurableLog durable_log(context_.link, [this] {
    if (context_.asked_to_stop()) throw Interrupted();
    reject_connections();
    (void)connection_.messenger.collect(retry_pause);
  });
  try {
    peers_ = std::make_unique<PeerGateways>(context_, connection_.messenger, roster_, AccountState::load(durable_log));
  } catch (const Interrupted&) {
    return false;
  }
  return true;
}

bool GatewayEpoch::intercept(const ClusterMessage& message) {
  if (message.topic == Topic::plan) {
    if (message.when.epoch == connection_.epoch()) handle_plan(message);
    return true;
  }
  if (message.topic == Topic::samples) load_map_.receive(message);
  peers_->receive(message, server_ ? &server_->gateway() : nullptr);
  return message.when.epoch == 0;
}

void GatewayEpoch::handle_plan(const ClusterMessage& message) {
  auto plan = unpack<TickPlan>(message.body);
  const Tick tick = message.when.tick;
  if (std::ranges::count(plan.gateways, self(), &TickPlan::Gateway::member) != 0) {
    if (epoch_ == 0) epoch_ = message.when.epoch;
    plans_.emplace(tick, std::move(plan));
  } else if (epoch_ == 0) {
    connection_.messenger.forget_before(message.when);
  } else {
    last_unlisted_ = std::max(last_unlisted_, tick);
  }
}

void GatewayEpoch::check_in_sync() {
  if (epoch_ == 0) return;
  if (connection_.is_over(epoch_)) throw OutOfSync("its epoch is over");
  if (connection_.silence() > 3 * context_.timeout) throw OutOfSync("it hears no coordinator");
  if (replica_ && last_unlisted_ > replica_->world().tick()) throw OutOfSync("the coordinator has given up on it");
  if (peers_->accounts().has_missed_entries()) throw OutOfSync("it has missed changes to the accounts");
  // Once a later plan has been sent, so has everything for the tick that it needs.
  const Tick needed = replica_ ? replica_->world().tick() + 1 : plans_.begin()->first;
  const bool overtaken = last_unlisted_ > needed || (!plans_.empty() && plans_.rbegin()->first > needed);
  if (!overtaken) {
    stuck_since_.reset();
  } else if (!stuck_since_) {
    stuck_since_ = context_.clock.now();
  } else if (context_.clock.now() - *stuck_since_ > context_.timeout / 2) {
    throw OutOfSync("a message was lost");
  }
}

bool GatewayEpoch::apply_next_plan() {
  if (plans_.empty()) return false;
  auto& [tick, next] = *plans_.begin();
  const EpochTick when = {epoch_, tick};
  const bool is_next = replica_ ? tick == replica_->world().tick() + 1
                                : std::ranges::find(next.gateways, self(), &TickPlan::Gateway::member)->is_new;
  if (!is_next || !GatewayReplica::has_arrived(connection_.messenger, when, next, !replica_)) return false;
  TickPlan plan = std::move(next);
  plans_.erase(plans_.begin());
  roster_.apply(plan);
  load_map_.set_workers(plan.workers_after());
  if (replica_) {
    run_tick(std::move(plan));
  } else {
    const std::string requests = connection_.messenger.take(Topic::requests, when).value_or("");
    BitReader in(requests);
    requests_.add(read_requests(in));
    replica_ = std::make_unique<GatewayReplica>(*connection_.game(), connection_.messenger, when, std::move(plan),
                                                role_.parallel);
  }
  if (!replica_->fault().empty()) {
    context_.gauges.add("divergences_total");
    throw OutOfSync(replica_->fault());
  }
  stuck_since_.reset();
  connection_.messenger.forget_before({epoch_, when.tick + 1});
  connection_.hello.steps = when.tick;
  if (!server_) connection_.send_hello();
  context_.gauges.set("tick", static_cast<double>(when.tick));
  context_.gauges.count_regions(replica_->world());
  return true;
}

void GatewayEpoch::run_tick(TickPlan plan) {
  Simulation& world = replica_->world();
  JournalEntry entry = entry_from(world.game(), world.tick() + 1, plan.entry);
  replica_->prepare({epoch_, entry.tick}, std::move(plan));
  requests_.add(entry.requests);
  if (!server_) return world.advance(std::move(entry.inputs));
  if (sealed_.empty()) throw OutOfSync("a tick was run without its inputs");
  SealedTick sealed = std::move(sealed_.front());
  sealed_.pop_front();
  sealed.inputs = std::move(entry.inputs);
  server_->gateway().commands().history().note(entry.requests);
  // The coordinator drops a command if another gateway got a later one of that client in first.
  std::erase_if(sealed.receipts, [this](const Receipt& receipt) {
    if (!requests_.has_passed_over(receipt.player, receipt.client, receipt.request)) return false;
    server_->gateway().commands().withdraw(receipt);
    return true;
  });
  server_->run_tick(std::move(sealed));
  server_->gateway().jobs().play_scripts([this](Player player) { return !roster_.runs_script_of(player); });
}

void GatewayEpoch::open_server() {
  SharedAccounts& accounts = peers_->accounts();
  accounts.commit();
  accounts.refresh();
  accounts.take_news();
  GatewayOptions options = role_.options;
  options.other_gateways = peers_.get();
  Journal& journal = *this;
  server_ = std::make_unique<Server>(replica_->world(), role_.network, context_.clock, journal, role_.metrics, options);
  last_answered_ = replica_->world().tick();
  if (role_.on_server)
    between_turns_ = role_.on_server(*server_, [this] { return load_map_.poll(connection_.messenger); });
  context_.gauges.set("serving", 1);
  spdlog::info("gateway {} serves from tick {}", name_of(self()), last_answered_);
}

void GatewayEpoch::send_inputs() {
  if (!replica_) return;
  const Simulation& world = replica_->world();
  const EpochTick when = {epoch_, std::max(last_answered_, world.tick()) + 1};
  if (when.tick > world.tick() + most_ticks_sealed_ahead || !connection_.messenger.take(Topic::call, when)) return;
  if (!server_) open_server();
  Gateway& gateway = server_->gateway();
  gateway.sequencer().seal();
  SealedTick& sealed = sealed_.emplace_back(gateway.sequencer().take_durable().value_or(SealedTick()));
  InputBatch batch;
  std::vector<AppliedRequest> requests;
  for (const Receipt& receipt : sealed.receipts) {
    if (receipt.client == 0) continue;
    requests.push_back({receipt.player, receipt.client, receipt.request, when.tick});
    batch.commands.push_back({receipt.first_input, receipt.inputs});
  }
  batch.entry = write_entry(world.game(), when.tick, sealed.inputs, requests);
  batch.roster = roster_.next_roster(world, gateway.sessions().players(), !gateway.jobs().is_idle());
  connection_.messenger.send(Recipients::coordinators, Topic::batch, when, pack(batch));
  last_answered_ = when.tick;
}

}  // namespace myriad::cluster
