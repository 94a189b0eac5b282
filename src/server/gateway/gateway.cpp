#include "server/gateway/gateway.h"

#include <utility>

#include "base/logging.h"
#include "server/accounts/secrets.h"
#include "sim/tick/spawned_id.h"

namespace myriad {
namespace {

constexpr std::chrono::seconds time_between_sweeps{600};

}  // namespace

Gateway::Gateway(net::Network& network, const Clock& clock, Sequencer& sequencer, Worker& worker, Metrics& metrics,
                 const GatewayOptions& options, std::span<const AppliedRequest> recovered_requests)
    : clock_(clock),
      sequencer_(sequencer),
      worker_(worker),
      metrics_(metrics),
      other_gateways_(options.other_gateways),
      limits_(options.limits),
      checked_at_(clock.now()),
      swept_at_(clock.now()),
      shared_rates_(other_gateways_ != nullptr),
      registry_(world(), clock, options.accounts, options.accounts_file,
                other_gateways_ != nullptr ? &other_gateways_->accounts() : nullptr, limits_),
      authenticator_(registry_, clock, options.accounts, limits_, shared_rates_, other_gateways_),
      outbox_(network, sessions_, world().game(), clock, limits_, metrics),
      context_{world().game(), clock, limits_, metrics, sessions_, outbox_},
      slow_clients_(context_, network),
      speed_(context_, world()),
      world_host_(context_, sequencer, world(), worker.replicator()),
      other_rooms_(clock),
      lobby_({context_, registry_, slow_clients_, options.lobby}, other_rooms_, shared_rates_),
      router_(context_),
      costly_requests_(context_),
      commands_(context_, router_, recovered_requests),
      relay_(other_gateways_ == nullptr
                 ? nullptr
                 : std::make_unique<GatewayRelay>(context_, router_, registry_, lobby_, other_rooms_, shared_rates_,
                                                  *other_gateways_)),
      joins_(context_, router_, costly_requests_, registry_, world_host_, lobby_, speed_, other_gateways_,
             relay_ ? &relay_->remote_rooms() : nullptr),
      logins_(context_, router_, registry_, authenticator_, joins_),
      accounts_(context_, router_, registry_, authenticator_),
      views_(context_, router_, *world_host_.viewers()),
      lobby_requests_(context_, router_, costly_requests_, lobby_, slow_clients_),
      chat_(context_, router_, costly_requests_, registry_, world_host_, shared_rates_, other_gateways_),
      jobs_(context_, router_, costly_requests_, sequencer,
            {world(), worker.replicator(), registry_, clock, metrics, options.jobs,
             options.replication.predicts_regions(), options.job_seed}),
      udp_passes_(context_, router_, costly_requests_, network),
      reader_(context_, router_, commands_) {
  commands_.history().note(lobby_.recover_matches());
  // No client has the key, so under open fog one would only spoil their predictions.
  const bool hides = options.replication.fog == Fog::strict;
  if (has_world() && hides != (world().charter().id_key != 0))
    sequencer_.submit({id_key_input(hides ? options.id_key.value_or(random_number()) : 0)});
  router_.check_complete(context_.game);
  metrics_.note_progress(clock.now());
}

void Gateway::handle(const net::Event& event) {
  Session* session = sessions_.find(event.connection);
  if (event.type == net::Event::Type::opened) {
    sessions_.add({.connection = event.connection,
                   .json = event.data == protocol::json_subprotocol,
                   .lossy = event.lossy,
                   .remote = {event.address, event.direct_loopback && limits_.exempt_loopback},
                   .opened_at = clock_.now()});
  } else if (event.type == net::Event::Type::closed) {
    if (session != nullptr && session->player != 0) {
      log_event(LogLevel::info, "player left",
                {{"player", session->player}, {"connection", event.connection}, {"reason", event.data}});
    }
    sessions_.remove(event.connection);
  } else if (session != nullptr) {
    reader_.read(*session, event);
  }
}

void Gateway::publish_tick(std::vector<Packet> packets) {
  world_host_.viewers()->send(std::move(packets));
  speed_.after_tick();
  // Before the joins, so that a session is not sent the notices of a tick from before its opening frame.
  world_host_.after_tick();
  joins_.after_tick();
  metrics_.note_progress(clock_.now());
  run_periodic_checks();
}

void Gateway::note_pause(std::string_view cause) {
  if (speed_.is_paused()) return;
  speed_.pause(cause);
  run_periodic_checks();
}

void Gateway::flush() {
  authenticator_.deliver();
  // A world that is waiting for its disk has no ticks to do this after.
  if (clock_.now() - checked_at_ >= std::chrono::seconds(1)) run_periodic_checks();
  if (relay_) relay_->poll();
  outbox_.flush();
  if (relay_) relay_->flush();
}

void Gateway::stop_matches() {
  lobby_.stop_matches();
  flush();
}

void Gateway::close_all(const std::string& reason) {
  stop_matches();
  for (Session& session : sessions_.all()) outbox_.close(session, reason);
  flush();
}

void Gateway::run_periodic_checks() {
  checked_at_ = clock_.now();
  slow_clients_.check_send_queues();
  logins_.close_timed_out();
  if (speed_.is_paused()) speed_.notify_all();
  if (checked_at_ - swept_at_ >= time_between_sweeps) sweep();
  accounts_.log_write_errors();
  update_gauges();
}

void Gateway::sweep() {
  swept_at_ = clock_.now();
  registry_.sweep();
  authenticator_.sweep();
  chat_.sweep();
  const auto ticks = static_cast<Tick>(time_between_sweeps.count() * context_.game.ticks_per_second);
  commands_.history().sweep(world().tick() - std::min(world().tick(), ticks),
                            [this](Player player) { return registry_.find(player) != nullptr; });
}

void Gateway::update_gauges() {
  metrics_.set(Metrics::Level::tick, static_cast<double>(world().tick()));
  metrics_.set(Metrics::Level::speed, speed_.speed());
  metrics_.set(Metrics::Level::regions_stepped, static_cast<double>(worker_.regions_stepped()));
  metrics_.set(Metrics::Level::connections, static_cast<double>(sessions_.size()));
  metrics_.set(Metrics::Level::players_online, static_cast<double>(registry_.players_online()));
  metrics_.set(Metrics::Level::accounts, static_cast<double>(registry_.accounts().size()));
  metrics_.set(Metrics::Level::passwords_waiting, static_cast<double>(hasher().waiting()));
}

}  // namespace myriad
