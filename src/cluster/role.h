// What every role is given, and how it reports on itself.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <span>

#include "cluster/transport/messenger.h"
#include "sim/simulation.h"

namespace myriad::cluster {

inline constexpr Clock::Time heartbeat_period = std::chrono::milliseconds(250);
inline constexpr Clock::Time retry_pause = std::chrono::milliseconds(100);

// A role's own part of `/metrics`. Any thread may use it.
class Gauges {
 public:
  // The name leaves out "myriad_cluster_". One that ends in "_total" is a counter.
  void set(const std::string& name, double value);
  void add(const std::string& name, double amount = 1);
  void add(const Traffic& traffic);
  // Call on each tick. It counts only now and then.
  void count_regions(const Simulation& world);
  double value_of(const std::string& name) const;
  std::string text() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, double> values_;
};

struct RoleContext {
  Link& link;
  const Clock& clock;
  std::span<const Game* const> games;
  Gauges& gauges;
  std::function<Member()> new_name;
  // The role then winds up, and returns. It asks at least once a heartbeat, unless it is busy or has hung.
  std::function<bool()> asked_to_stop;
  // How long the world may stand still before someone is given up on.
  Clock::Time timeout = std::chrono::seconds(2);
};

Hello hello_from(const RoleContext& context, bool is_worker);
// Throws a Refusal unless this process has the very rules that the coordinator runs.
const Game& game_of(const Heartbeat& heartbeat, std::span<const Game* const> games);

}  // namespace myriad::cluster
