// Which of each client's latest commands were applied, so that one which is sent again is known after a restart.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "schema/bits.h"
#include "store/journal/journal.h"

namespace myriad {

// A client has no more than this many commands unanswered, so any that it sends again and was applied is among them.
inline constexpr size_t most_requests_per_mark = 64;

bool is_applied(const AppliedRequest& mark, uint64_t request);
// Takes in another mark of the same client, earlier or later.
void merge_into(AppliedRequest& mark, const AppliedRequest& other);
// Of one that is before the mark's own.
void withdraw_from(AppliedRequest& mark, uint64_t request);

void write_marks(BitWriter& out, std::span<const AppliedRequest> marks);
std::vector<AppliedRequest> read_marks(BitReader& in);

// The latest mark of each player's latest few clients.
class RecentRequests {
 public:
  static constexpr size_t clients_per_player = 8;

  void add(std::span<const AppliedRequest> marks);
  // This command, or a later one of its client, has been applied.
  bool covers(const AppliedRequest& mark) const;
  // A later one has been, and this one has not.
  bool has_passed_over(Player player, uint64_t client, uint64_t request) const;
  // By player, and then oldest first.
  std::vector<AppliedRequest> all() const;

 private:
  const AppliedRequest* find(Player player, uint64_t client) const;

  std::map<Player, std::vector<AppliedRequest>> by_player_;
};

}  // namespace myriad
