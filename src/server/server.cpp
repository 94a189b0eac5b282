#include "server/server.h"

#include <spdlog/spdlog.h>

namespace myriad {
namespace {

constexpr Clock::Time journal_poll = std::chrono::microseconds(250);
// A short stall is made up for; after a longer one the world carries on from now, instead of racing.
constexpr int most_ticks_behind = 3;
// Past these, players are told that the world is paused. A cluster gives up on a silent member sooner than this.
constexpr std::chrono::seconds longest_quiet_save{2};
constexpr std::chrono::seconds longest_quiet_wait{4};

}  // namespace

Server::Server(Simulation& world, net::Network& network, const Clock& clock, Journal& journal, Metrics& metrics,
               const GatewayOptions& options)
    : network_(network),
      clock_(clock),
      journal_(journal),
      metrics_(metrics),
      sequencer_(journal, world.tick()),
      worker_(world, {.mode = options.replication,
                      .bytes_per_second = options.limits.sent_bytes_per_second,
                      .has_whole_world = options.other_gateways == nullptr,
                      .space = options.stream}),
      gateway_(network, clock, sequencer_, worker_, metrics, options, journal.recovered_requests()),
      period_(Clock::Time(std::chrono::seconds(1)) / world.game().ticks_per_second),
      next_tick_at_(clock.now() + period_) {}

Clock::Time Server::longest_wait() const {
  if (!sequencer_.has_sealed()) return std::max(next_tick_at_ - clock_.now(), Clock::Time(0));
  // The longer the disk has taken, the less often it is asked, so a paused world does not spin.
  return std::clamp((clock_.now() - sealed_at_) / 8, journal_poll, period_);
}

void Server::handle_events(Clock::Time longest_wait) {
  const Clock::Time until_round = std::max(gateway_.lobby().next_tick_at() - clock_.now(), Clock::Time(0));
  for (const net::Event& event : network_.poll(std::min(longest_wait, until_round))) gateway_.handle(event);
  gateway_.lobby().run_due(worker_.world().parallel());
}

void Server::poll(Clock::Time longest_wait) {
  handle_events(longest_wait);
  if (clock_.now() - metrics_.last_progress() >= longest_quiet_wait)
    gateway_.note_pause("the cluster cannot save or run it just now");
  gateway_.flush();
}

void Server::run_once() {
  handle_events(longest_wait());
  if (!sequencer_.has_sealed() && clock_.now() >= next_tick_at_) {
    worker_.phases().start();
    const bool is_unobserved = gateway_.sessions().size() == 0 && sequencer_.inputs_waiting() == 0;
    gateway_.jobs().play_scripts([&](Player player) { return gateway_.is_connected_here(player); });
    worker_.phases().lap(Phase::scripts);
    sequencer_.seal(is_unobserved);
    worker_.phases().lap(Phase::saving);
    sealed_at_ = clock_.now();
  }
  if (auto sealed = sequencer_.take_durable()) {
    run_tick(std::move(*sealed));
  } else if (sequencer_.has_sealed() && clock_.now() - sealed_at_ >= longest_quiet_save) {
    gateway_.note_pause("the server cannot save it just now");
  }
  gateway_.flush();
}

void Server::run_tick(SealedTick sealed) {
  const Clock::Time start = clock_.now();
  PhaseTimes& phases = worker_.phases();
  phases.start();
  gateway_.commands().acknowledge(sealed);
  gateway_.flush();
  phases.lap(Phase::sending);
  std::vector<Packet> packets = worker_.advance(std::move(sealed.inputs));
  phases.lap(Phase::packets);
  gateway_.publish_tick(std::move(packets));
  gateway_.flush();
  phases.lap(Phase::sending);
  journal_.applied(worker_.world());
  phases.lap(Phase::saving);
  // A faulty rule is usually faulty on every tick.
  if (const auto incidents = worker_.world().incidents(); !incidents.empty() && start >= next_incident_report_at_) {
    next_incident_report_at_ = start + std::chrono::minutes(1);
    spdlog::error("tick {}: {} (1 of {})", worker_.world().tick(), incidents.front().text(), incidents.size());
  }
  const Clock::Time end = clock_.now();
  metrics_.add(Metrics::Count::ticks);
  metrics_.observe_tick(std::chrono::duration<double>(end - start).count());
  next_tick_at_ = std::max(next_tick_at_ + period_, end - most_ticks_behind * period_);
}

}  // namespace myriad
