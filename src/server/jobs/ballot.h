// A job that has gone out to helpers, and what each of them has said.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "net/network.h"
#include "protocol/jobs/frames.h"

namespace myriad {

struct Vote {
  enum class Stage : uint8_t {
    awaited,
    overdue,  // Another voter has replaced it, but its answer is still taken.
    given,
    withdrawn
  };

  net::Connection connection = 0;
  Player player = 0;
  std::string address;
  bool counts = true;  // Not while its account is on trial.
  Clock::Time offered_at{};
  Stage stage = Stage::awaited;
  std::string answer = {};
  bool scored = false;
};

struct Ballot {
  Ballot(Task job, Player for_player, Clock::Time due)
      : task(std::move(job)), offer(task), player(for_player), deadline(due) {}

  size_t counted(Vote::Stage stage) const {
    return static_cast<size_t>(
        std::ranges::count_if(votes, [stage](const Vote& vote) { return vote.counts && vote.stage == stage; }));
  }
  const Vote* first_given() const {
    const auto found = std::ranges::find(votes, Vote::Stage::given, &Vote::stage);
    return found == votes.end() ? nullptr : &*found;
  }
  bool has_disagreement() const {
    const Vote* first = first_given();
    return std::ranges::any_of(
        votes, [first](const Vote& vote) { return vote.stage == Vote::Stage::given && vote.answer != first->answer; });
  }

  Task task;
  protocol::OfferWriter offer;
  Player player;
  Clock::Time deadline;
  std::vector<Vote> votes;
  bool settled = false;  // Its commands have been submitted, or are no longer wanted.
  std::optional<std::string> server_answer;
  bool accepted = false;  // On the helpers' word.
};

}  // namespace myriad
