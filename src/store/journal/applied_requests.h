// Which of each client's latest commands were applied, so that one which is sent again is known after a restart.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "schema/bits.h"
#include "store/journal/journal.h"

namespace myriad {

// A client has no more than this many commands unanswered, so any that it sends again and was applied is among them.
inline constexpr size_t most_requests_per_client = 64;

bool is_applied(const AppliedRequest& applied, uint64_t request);
// Takes in another record of the same client, earlier or later.
void merge_into(AppliedRequest& applied, const AppliedRequest& other);
// Only a request before the latest can be withdrawn.
void withdraw_from(AppliedRequest& applied, uint64_t request);

void write_requests(BitWriter& out, std::span<const AppliedRequest> requests);
std::vector<AppliedRequest> read_requests(BitReader& in);

// The applied requests of each player's latest few clients.
class RecentRequests {
 public:
  static constexpr size_t clients_per_player = 8;

  void add(std::span<const AppliedRequest> requests);
  // This command, or a later one of its client, has been applied.
  bool covers(const AppliedRequest& applied) const;
  // A later one has been, and this one has not.
  bool has_passed_over(Player player, uint64_t client, uint64_t request) const;
  // By player, and then oldest first.
  std::vector<AppliedRequest> all() const;

 private:
  const AppliedRequest* find(Player player, uint64_t client) const;

  std::map<Player, std::vector<AppliedRequest>> by_player_;
};

}  // namespace myriad
