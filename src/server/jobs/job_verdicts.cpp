// From the answers to a job to its result, and to what each helper has earned.
#include <fmt/core.h>

#include <iterator>

#include "base/logging.h"
#include "server/jobs/job_manager.h"
#include "sim/game/referee.h"

namespace myriad {

void JobManager::hear(net::Connection connection, const protocol::JobAnswer& answer) {
  const auto ballot = ballots_.find(answer.job);
  Helper* helper = helpers_.find(connection);
  if (ballot == ballots_.end() || helper == nullptr) return;
  for (Vote& vote : ballot->second.votes) {
    if (vote.connection != connection || vote.stage >= Vote::Stage::given) continue;
    if (vote.stage == Vote::Stage::awaited) --helper->jobs_in_hand;
    vote.stage = answer.commands.empty() ? Vote::Stage::withdrawn : Vote::Stage::given;
    vote.answer = answer.commands;
    if (answer.commands.empty()) {
      metrics_.add(Metrics::Count::jobs_declined);
      helper->note_decline(clock_.now());
    } else {
      helper->note_answer(clock_.now() - vote.offered_at);
    }
  }
}

void JobManager::review(const Survey& survey, Ballot& ballot, const Taken& taken) {
  call_time(ballot);
  if (!ballot.settled && taken(ballot.player)) {
    ballot.settled = true;
    metrics_.add(Metrics::Count::jobs_cancelled);
  }
  if (!ballot.truth && ballot.has_dissent()) return recompute(ballot, Metrics::Count::jobs_verified);
  if (ballot.settled) return;
  for (Vote& vote : ballot.votes)
    vote.counts &=
        helpers_.role_of(vote.player) == Helpers::Role::voter && !assignments_.is_foe(ballot.player, vote.player);
  if (ballot.counted(Vote::Stage::given) >= limits_.voters) {
    if (!accept(survey, ballot)) recompute(ballot, Metrics::Count::jobs_verified);
  } else if (clock_.now() >= ballot.deadline || !reassign(ballot)) {
    recompute(ballot, Metrics::Count::jobs_kept);
  }
}

void JobManager::call_time(Ballot& ballot) {
  const Clock::Time now = clock_.now();
  for (Vote& vote : ballot.votes) {
    if (vote.stage != Vote::Stage::awaited || now - vote.offered_at < std::chrono::milliseconds(limits_.answer_ms))
      continue;
    vote.stage = Vote::Stage::overdue;
    Helper& helper = *helpers_.find(vote.connection);
    --helper.jobs_in_hand;
    helper.note_miss(now);
  }
}

// False if the unanimous answer is drawn for the sample, or would not all pass as a player's commands.
bool JobManager::accept(const Survey& survey, Ballot& ballot) {
  // The less standing is at stake, the more often a lie must be caught.
  int32_t at_stake = 1;
  for (const Vote& vote : ballot.votes) {
    if (vote.counts && vote.stage == Vote::Stage::given)
      at_stake = std::max(at_stake, helpers_.standing_of(vote.player));
  }
  if (audits_.chance(limits_.sample_percent * full_standing, 100 * static_cast<uint32_t>(at_stake))) return false;

  const auto commands = protocol::read_answer(game_.jobs->table[ballot.task.job], ballot.first_given()->answer);
  if (!commands) return false;
  std::vector<Input> all;
  for (const Value& command : *commands) {
    auto inputs = check_command(survey, ballot.player, command);
    if (!inputs) return false;
    std::ranges::move(*inputs, std::back_inserter(all));
  }
  std::ranges::move(all, std::back_inserter(inputs_));
  ballot.settled = ballot.accepted = true;
  metrics_.add(Metrics::Count::jobs_accepted);
  return true;
}

// False if its empty seats cannot be filled.
bool JobManager::reassign(Ballot& ballot) {
  const size_t seated = ballot.counted(Vote::Stage::given) + ballot.counted(Vote::Stage::awaited);
  if (seated >= limits_.voters) return true;
  // The scene is in the past by now, so what a helper predicts is of no use.
  const Freight freight = {static_cast<int64_t>(ballot.offer.frame(ballot.task, {}).size())};
  std::vector<Helper*> substitutes;
  helpers_.fill(substitutes, limits_.voters - seated, Helpers::Role::voter, freight, [&](const Helper& helper) {
    return !assignments_.is_foe(ballot.player, helper.player) &&
           std::ranges::none_of(ballot.votes, [&](const Vote& vote) {
             return vote.player == helper.player || (!vote.address.empty() && vote.address == helper.address);
           });
  });
  if (seated + substitutes.size() < limits_.voters) return false;
  for (Helper* substitute : substitutes) offer(ballot, *substitute, {});
  metrics_.add(Metrics::Count::jobs_reassigned, static_cast<double>(substitutes.size()));
  return true;
}

// A ballot that is settled already is recomputed only to find out who lied.
void JobManager::recompute(Ballot& ballot, Metrics::Count reason) {
  if (!ballot.settled) metrics_.add(reason);
  chores_.push_back({std::exchange(ballot.settled, true) ? 0 : ballot.player, ballot.task.job, {}, &ballot});
}

void JobManager::judge(Ballot& ballot) {
  if (!ballot.truth && !ballot.accepted) return;
  for (Vote& vote : ballot.votes) {
    if (vote.stage != Vote::Stage::given) continue;
    // Without a truth there has been no dissent. A late one can still convict those who were believed.
    if (!ballot.truth || vote.answer == *ballot.truth) {
      if (!std::exchange(vote.judged, true) && helpers_.credit(vote.player)) tell_role(vote.player);
    } else if (helpers_.role_of(vote.player) != Helpers::Role::excluded) {
      const std::string_view name = game_.jobs->table[ballot.task.job].duty.name;
      log_event(LogLevel::warning, "helper excluded for a wrong answer",
                {{"player", vote.player}, {"job", std::string(name)}, {"tick", ballot.task.scene.tick()}});
      registry_.audit(
          fmt::format("the server excluded player {} from jobs, for a wrong answer to \"{}\"", vote.player, name));
      metrics_.add(Metrics::Count::helpers_excluded);
      helpers_.exclude(vote.player);
      tell_role(vote.player);
    }
  }
}

}  // namespace myriad
