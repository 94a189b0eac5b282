#include "server/monitor/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <vector>

namespace myriad {

struct Metrics::Families {
  prometheus::Counter* counter(const char* name, const char* help) {
    return &prometheus::BuildCounter().Name(name).Help(help).Register(registry).Add({});
  }
  prometheus::Gauge* gauge(const char* name, const char* help) {
    return &prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({});
  }

  prometheus::Registry registry;
  // Both in the order of their enumerations.
  std::vector<prometheus::Counter*> counts = {
      counter("myriad_ticks_total", "Ticks run"),
      counter("myriad_commands_accepted_total", "Commands accepted"),
      counter("myriad_commands_repeated_total", "Commands that were sent again, and not applied again"),
      counter("myriad_requests_refused_total", "Requests refused, for any reason"),
      counter("myriad_payload_bytes_total", "Bytes sent to clients, without framing"),
      counter("myriad_received_bytes_total", "Bytes received from clients, without framing"),
      counter("myriad_checksum_failures_total", "Reports from clients of a replica that differs"),
      counter("myriad_logins_total", "Logins that succeeded"),
      counter("myriad_logins_refused_total", "Logins refused"),
      counter("myriad_catch_ups_total", "Times that a client which had fallen behind was started afresh"),
      counter("myriad_connections_closed_total", "Connections closed for a bad frame, a limit or the operator"),
      counter("myriad_datagrams_rejected_total", "UDP datagrams that were forged, altered, replayed or late"),
      counter("myriad_jobs_total", "Jobs that fell due while any client was helping"),
      counter("myriad_jobs_accepted_total", "Jobs settled on the helpers' word"),
      counter("myriad_jobs_verified_total", "Jobs recomputed for dissent, a refused command or the sample"),
      counter("myriad_jobs_kept_total",
              "Jobs done by the server as too cheap to send, or for want of helpers or of time"),
      counter("myriad_jobs_cancelled_total", "Jobs whose player was taken over before they were settled"),
      counter("myriad_jobs_reassigned_total", "Offers to a helper in place of one that stalled, declined or left"),
      counter("myriad_jobs_declined_total", "Offers that a helper declined"),
      counter("myriad_job_offer_bytes_total", "Bytes of offers, without the regions that delivery lends"),
      counter("myriad_helpers_excluded_total", "Accounts that lost their standing for a wrong answer"),
  };
  std::vector<prometheus::Gauge*> levels = {
      gauge("myriad_connections", "Open connections, by WebSocket or UDP"),
      gauge("myriad_players_online", "Players with a connection"),
      gauge("myriad_accounts", "Accounts, guests included"),
      gauge("myriad_passwords_waiting", "Passwords waiting to be hashed"),
      gauge("myriad_clients_behind", "Clients that are sent no ticks until they have read what is queued"),
      gauge("myriad_queued_bytes", "Bytes waiting to be sent, to all clients"),
      gauge("myriad_tick", "The world's tick"),
      gauge("myriad_speed_ratio", "The world's speed; below 1, time is dilated, and at 0 it is paused"),
      gauge("myriad_regions_stepped", "Regions that the last tick ran"),
      gauge("myriad_rooms", "Rooms, at any stage"),
      gauge("myriad_matches", "Matches being played"),
      gauge("myriad_helpers", "Connections that have offered to do jobs"),
      gauge("myriad_jobs_open", "Jobs that are out with helpers"),
  };
  prometheus::Gauge* resident_bytes = gauge("process_resident_memory_bytes", "Memory in use");
  prometheus::Gauge* processor_seconds = gauge("myriad_processor_seconds", "Processor time used since the start");
  prometheus::Histogram& ticks =
      prometheus::BuildHistogram()
          .Name("myriad_tick_seconds")
          .Help("Time to run a tick and encode its packets")
          .Register(registry)
          .Add({}, std::vector<double>{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 1});
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}

Metrics::~Metrics() = default;

void Metrics::add(Count count, double amount) { families_->counts.at(static_cast<size_t>(count))->Increment(amount); }

void Metrics::set(Level level, double value) { families_->levels.at(static_cast<size_t>(level))->Set(value); }

void Metrics::observe_tick(double seconds) { families_->ticks.Observe(seconds); }

std::string Metrics::text() const {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;  // The second is what is resident.
  families_->resident_bytes->Set(pages * static_cast<double>(::sysconf(_SC_PAGESIZE)));
  families_->processor_seconds->Set(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  return prometheus::TextSerializer().Serialize(families_->registry.Collect());
}

}  // namespace myriad
