// The connections that have offered to do jobs: their reputation, their speed, and the choice among them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/token_bucket.h"
#include "net/network.h"
#include "protocol/jobs/messages.h"
#include "server/jobs/job_context.h"

namespace myriad {

// Each right answer adds one to an account's reputation, up to this.
inline constexpr int32_t full_reputation = 100;
inline constexpr uint32_t most_jobs_per_helper = 8;

struct Helper {
  net::Connection connection = 0;
  Player player = 0;
  std::string address;  // Of IPv6, the /48. Empty if it is exempt from the limits on addresses.
  TokenBucket offers;
  Clock::Time latency = std::chrono::milliseconds(100);  // From an offer to its answer, lately.
  uint32_t open_jobs = 0;
  uint32_t misses = 0;
  Clock::Time backoff_until{};
  std::vector<Player> assigned_to = {};  // The computer players whose regions it predicts for jobs.

  bool is_independent_of(const Helper& other) const {
    return player != other.player && (address.empty() || address != other.address);
  }
  void note_answer(Clock::Time taken);
  // It backs off for longer after each.
  void note_miss(Clock::Time now);
  void note_decline(Clock::Time now);
};

// About what a job costs to send.
struct OfferSize {
  int64_t header_bytes = 0;
  std::vector<RegionKey> regions = {};  // In ascending order.
  std::vector<int64_t> region_bytes = {};

  int64_t bytes_for(std::span<const RegionKey> known) const;
};

class Helpers {
 public:
  using Role = protocol::HelperRole;
  using Filter = std::function<bool(const Helper&)>;

  explicit Helpers(const JobContext& context)
      : registry_(context.registry),
        replicator_(context.replicator),
        clock_(context.clock),
        limits_(context.limits),
        random_(context.secret_random(JobContext::Purpose::choosing_helpers)) {}

  void add(net::Connection connection, Player player, std::string address);
  void remove(net::Connection connection);
  Helper* find(net::Connection connection);
  std::vector<net::Connection> connections_of(Player player) const;
  size_t size() const { return helpers_.size(); }
  bool has_any_on_trial() const { return !on_trial_.empty(); }

  int32_t reputation_of(Player player) const;
  Role role_of(Player player) const;
  // True if the role has changed.
  bool credit(Player player);
  void exclude(Player player);

  // Whether it has the time and the bandwidth.
  bool can_take(const Helper& helper, const OfferSize& offer) const;
  // Adds helpers in this role to the panel, each from another account and address, until it has `size` or none is left.
  void fill(std::vector<Helper*>& panel, size_t size, Role role, const OfferSize& offer, const Filter& allowed);

 private:
  std::pair<int64_t, int64_t> rank_of(const Helper& helper, const OfferSize& offer) const;

  AccountRegistry& registry_;
  const Replicator& replicator_;
  const Clock& clock_;
  JobLimits limits_;
  Random random_;
  std::map<net::Connection, Helper> helpers_;
  std::map<Player, std::pair<uint32_t, Clock::Time>> backoffs_;  // Misses and back-off, of those who left during one.
  std::vector<Helper*> voters_;                                  // Both in no order.
  std::vector<Helper*> on_trial_;
};

}  // namespace myriad
