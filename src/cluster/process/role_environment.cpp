#include "cluster/process/role_environment.h"

#include <ctime>
#include <random>
#include <thread>

#include "base/refusal.h"

namespace myriad::cluster {

RoleEnvironment::RoleEnvironment(const NatsOptions& nats, std::span<const Game* const> games,
                                 std::function<bool()> asked_to_stop)
    : link(connect_to_nats(nats)), context{*link,
                                           clock,
                                           games,
                                           gauges,
                                           [] { return std::max<Member>(std::random_device()(), 1); },
                                           std::move(asked_to_stop)} {}

DurableLog log_with_retry_limit(Link& link) {
  constexpr int most_pauses = 100;
  return {link, [pauses = 0]() mutable {
            if (++pauses > most_pauses) throw Refusal("NATS has stopped answering");
            std::this_thread::sleep_for(retry_pause);
          }};
}

Clock::Time processor_time() {
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + Clock::Time(used.tv_nsec / 1000);
}

}  // namespace myriad::cluster
