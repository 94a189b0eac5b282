#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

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
      counter("myriad_requests_refused_total", "Requests refused, for any reason"),
      counter("myriad_payload_bytes_total", "Bytes sent to clients, without WebSocket framing"),
      counter("myriad_checksum_failures_total", "Reports from clients of a replica that differs"),
  };
  std::vector<prometheus::Gauge*> levels = {gauge("myriad_connections", "Open WebSockets")};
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

std::string Metrics::text() const { return prometheus::TextSerializer().Serialize(families_->registry.Collect()); }

}  // namespace myriad
