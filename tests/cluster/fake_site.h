// The machines, network, clock and logs of a cluster, faked. Each process is a thread, but only one runs at a time and
// the seed decides everything, so a run can be repeated exactly.
#pragma once

#include <semaphore.h>

#include <deque>
#include <thread>

#include "cluster/role.h"
#include "myriad/fixed/random.h"

namespace myriad::cluster {

using Time = Clock::Time;

class FakeLogs : public Link {
 public:
  void listen(const std::vector<std::string>& /*addresses*/) override {}
  void send(const std::string& /*address*/, std::string_view /*bytes*/) override {}
  std::vector<std::string> receive(Time /*longest_wait*/) override { return {}; }
  LogResult append(std::string_view log, std::string_view bytes, std::optional<LogPosition> after) override;
  LogResult first_after(std::string_view log, LogPosition position) override;
  LogResult last(std::string_view log) override;
  void drop_before(std::string_view log, LogPosition position) override;
  // A copy that shows all that was ever written.
  FakeLogs untrimmed() const;

  std::map<std::string, std::map<LogPosition, std::string>, std::less<>> entries;
  std::map<std::string, LogPosition, std::less<>> floors;
  LogPosition last_position = 0;
};

// The standard semaphore spins before it sleeps, which here is always in vain.
class Baton {
 public:
  Baton() { sem_init(&semaphore_, 0, 0); }
  void release() { sem_post(&semaphore_); }
  void acquire() {
    while (sem_wait(&semaphore_) != 0) {
    }
  }

 private:
  sem_t semaphore_{};
};

class FakeSite;

class FakeProcess : private Link, private Clock {
 public:
  FakeProcess(FakeSite& site, std::vector<const Game*> games, std::function<void(const RoleContext&)> role);

  void kill();
  bool has_ended() const { return ended_; }

  bool asked_to_stop = false;
  Time frozen_until{};
  Time cut_off_until{};
  Gauges gauges;
  std::string refusal;  // What it ended with, if not by returning or being killed.

 private:
  friend class FakeSite;

  Time now() const override;
  std::chrono::seconds calendar() const override { return std::chrono::days(20'000); }
  void listen(const std::vector<std::string>& addresses) override { addresses_ = addresses; }
  void send(const std::string& address, std::string_view bytes) override;
  std::vector<std::string> receive(Time longest_wait) override;
  LogResult append(std::string_view log, std::string_view bytes, std::optional<LogPosition> after) override;
  LogResult first_after(std::string_view log, LogPosition position) override;
  LogResult last(std::string_view log) override;
  void drop_before(std::string_view log, LogPosition position) override;

  void sleep(Time length);
  LogResult visit_logs(const std::function<LogResult()>& visit);

  FakeSite& site_;
  std::vector<const Game*> games_;
  std::vector<std::string> addresses_;
  std::multimap<Time, std::string> inbox_;
  Time wake_at_;
  bool wakes_for_mail_ = false;
  bool killed_ = false;
  bool ended_ = false;
  Baton baton_;
  std::jthread thread_;
};

class FakeSite {
 public:
  explicit FakeSite(uint64_t seed) : random_(seed, 1) {}
  FakeSite(const FakeSite&) = delete;
  FakeSite& operator=(const FakeSite&) = delete;
  ~FakeSite() { kill_all(); }

  FakeProcess& start(std::vector<const Game*> games, std::function<void(const RoleContext&)> role);
  void run_for(Time length);
  void kill_all();
  Time now() const { return now_; }

  Time longest_delay = std::chrono::microseconds(500);
  uint32_t losses_per_thousand = 0;
  Time logs_down_until{};
  FakeLogs logs;

 private:
  friend class FakeProcess;

  Time delay() { return Time(50 + random_.below(static_cast<uint32_t>(longest_delay.count()))); }
  // Whoever is due first, with the clock moved on to then.
  Baton& next_baton();
  void pass_on(Baton& own);

  Random random_;
  Time now_ = std::chrono::seconds(1);
  Time test_wakes_at_{};
  Baton test_baton_;
  std::multimap<Time, std::function<LogResult()>> late_visits_;
  std::deque<FakeProcess> processes_;
};

}  // namespace myriad::cluster
