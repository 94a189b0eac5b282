// What `/metrics` reports, in Prometheus's text format. Any thread may use it.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "base/clock.h"

namespace myriad {

class Metrics {
 public:
  enum class Count : unsigned char {
    ticks,
    commands_accepted,
    commands_repeated,
    requests_refused,
    payload_bytes,
    received_bytes,
    checksum_failures,
    logins,
    logins_refused,
    catch_ups,
    connections_closed,
    datagrams_rejected,
    jobs_posed,
    jobs_accepted,
    jobs_verified,
    jobs_kept,
    jobs_cancelled,
    jobs_reassigned,
    jobs_declined,
    job_offer_bytes,
    helpers_excluded
  };
  enum class Level : unsigned char {
    connections,
    players_online,
    accounts,
    passwords_waiting,
    clients_behind,
    queued_bytes,
    tick,
    speed,
    regions_stepped,
    rooms,
    matches,
    helpers,
    jobs_open
  };

  Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  void add(Count count, double amount = 1);
  void set(Level level, double value);
  void observe_tick(double seconds);
  std::string text() const;

  // When the world last moved on, or started.
  void note_progress(Clock::Time now) { last_progress_ = now; }
  Clock::Time last_progress() const { return last_progress_; }

 private:
  struct Families;
  std::unique_ptr<Families> families_;
  std::atomic<Clock::Time> last_progress_ = {};
};

}  // namespace myriad
