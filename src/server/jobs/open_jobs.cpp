#include "server/jobs/open_jobs.h"

#include <fmt/core.h>

#include <iterator>

#include "base/logging.h"
#include "sim/game/command_checks.h"

namespace myriad {

OpenJobs::OpenJobs(const JobContext& context, Helpers& helpers, const Assignments& assignments, LocalJobs& local,
                   Send send)
    : context_(context),
      helpers_(helpers),
      assignments_(assignments),
      local_(local),
      send_(std::move(send)),
      audits_(context.secret_random(JobContext::Purpose::audits)),
      // So that an answer meant for the server before a restart is not taken for a lie.
      last_id_(context.secret_random(JobContext::Purpose::job_ids).below(1U << 31U)) {}

const Ballot& OpenJobs::open(Player player, size_t job, const Value& brief, JobScene scene,
                             std::span<Helper* const> panel, bool has_quorum) {
  Task task = {++last_id_, job, brief, std::move(scene)};
  const Clock::Time deadline = context_.clock.now() + std::chrono::milliseconds(context_.limits.deadline_ms);
  Ballot& ballot = ballots_.try_emplace(last_id_, std::move(task), player, deadline).first->second;
  latest_[{player, job}] = last_id_;
  for (Helper* helper : panel) offer(ballot, *helper, context_.replicator.predicted_regions(helper->connection));
  if (!has_quorum) recompute(ballot, Metrics::Count::jobs_kept);
  return ballot;
}

void OpenJobs::offer(Ballot& ballot, Helper& helper, std::span<const RegionKey> known) {
  const Clock::Time now = context_.clock.now();
  std::string frame = ballot.offer.frame(ballot.task, known);
  // The helper was chosen by an estimate of this size.
  const bool fits = static_cast<int64_t>(frame.size()) <= context_.replicator.spare_bytes(helper.connection);
  ballot.votes.push_back({helper.connection, helper.player, helper.address,
                          helpers_.role_of(helper.player) == Helpers::Role::voter, now,
                          fits ? Vote::Stage::awaited : Vote::Stage::withdrawn});
  if (!fits) return helper.note_decline(now);
  helper.offers.take(now);
  ++helper.open_jobs;
  context_.metrics.add(Metrics::Count::job_offer_bytes, static_cast<double>(frame.size()));
  send_(helper.connection, std::move(frame));
}

void OpenJobs::take_back_latest(Player player, size_t job) {
  if (const auto last = latest_.find({player, job}); last != latest_.end() && !ballots_.at(last->second).settled)
    recompute(ballots_.at(last->second), Metrics::Count::jobs_kept);
}

void OpenJobs::receive_answer(net::Connection connection, const protocol::JobAnswer& answer) {
  const auto ballot = ballots_.find(answer.job);
  Helper* helper = helpers_.find(connection);
  if (ballot == ballots_.end() || helper == nullptr) return;
  for (Vote& vote : ballot->second.votes) {
    if (vote.connection != connection || vote.stage >= Vote::Stage::given) continue;
    if (vote.stage == Vote::Stage::awaited) --helper->open_jobs;
    vote.stage = answer.commands.empty() ? Vote::Stage::withdrawn : Vote::Stage::given;
    vote.answer = answer.commands;
    if (answer.commands.empty()) {
      context_.metrics.add(Metrics::Count::jobs_declined);
      helper->note_decline(context_.clock.now());
    } else {
      helper->note_answer(context_.clock.now() - vote.offered_at);
    }
  }
}

void OpenJobs::withdraw_votes_of(net::Connection connection) {
  for (auto& entry : ballots_) {
    for (Vote& vote : entry.second.votes) {
      if (vote.connection == connection && vote.stage != Vote::Stage::given) vote.stage = Vote::Stage::withdrawn;
    }
  }
}

void OpenJobs::count_votes(const Survey& survey, const IsTaken& taken, std::vector<Input>& inputs) {
  for (auto& entry : ballots_) review(survey, entry.second, taken, inputs);
}

void OpenJobs::review(const Survey& survey, Ballot& ballot, const IsTaken& taken, std::vector<Input>& inputs) {
  mark_overdue_votes(ballot);
  if (!ballot.settled && taken(ballot.player)) {
    ballot.settled = true;
    context_.metrics.add(Metrics::Count::jobs_cancelled);
  }
  if (!ballot.server_answer && ballot.has_disagreement()) return recompute(ballot, Metrics::Count::jobs_verified);
  if (ballot.settled) return;
  for (Vote& vote : ballot.votes) {
    vote.counts &=
        helpers_.role_of(vote.player) == Helpers::Role::voter && !assignments_.is_enemy(ballot.player, vote.player);
  }
  if (ballot.counted(Vote::Stage::given) >= context_.limits.voters) {
    if (!accept(survey, ballot, inputs)) recompute(ballot, Metrics::Count::jobs_verified);
  } else if (context_.clock.now() >= ballot.deadline || !reassign(ballot)) {
    recompute(ballot, Metrics::Count::jobs_kept);
  }
}

void OpenJobs::mark_overdue_votes(Ballot& ballot) {
  const Clock::Time now = context_.clock.now();
  const std::chrono::milliseconds timeout(context_.limits.answer_ms);
  for (Vote& vote : ballot.votes) {
    if (vote.stage != Vote::Stage::awaited || now - vote.offered_at < timeout) continue;
    vote.stage = Vote::Stage::overdue;
    Helper& helper = *helpers_.find(vote.connection);
    --helper.open_jobs;
    helper.note_miss(now);
  }
}

// False if the unanimous answer is picked for an audit, or would not all pass as a player's commands.
bool OpenJobs::accept(const Survey& survey, Ballot& ballot, std::vector<Input>& inputs) {
  // The less reputation is at stake, the more often a lie must be caught.
  int32_t at_stake = 1;
  for (const Vote& vote : ballot.votes) {
    if (vote.counts && vote.stage == Vote::Stage::given)
      at_stake = std::max(at_stake, helpers_.reputation_of(vote.player));
  }
  if (audits_.chance(context_.limits.sample_percent * full_reputation, 100 * static_cast<uint32_t>(at_stake)))
    return false;

  const auto commands =
      protocol::read_answer(context_.game().jobs->table[ballot.task.job], ballot.first_given()->answer);
  if (!commands) return false;
  std::vector<Input> all;
  for (const Value& command : *commands) {
    auto checked = check_command(survey, ballot.player, command);
    if (!checked) return false;
    std::ranges::move(*checked, std::back_inserter(all));
  }
  std::ranges::move(all, std::back_inserter(inputs));
  ballot.settled = ballot.accepted = true;
  context_.metrics.add(Metrics::Count::jobs_accepted);
  return true;
}

// False if there are too few helpers to replace the voters who have dropped out.
bool OpenJobs::reassign(Ballot& ballot) {
  const size_t wanted = context_.limits.voters;
  const size_t voting = ballot.counted(Vote::Stage::given) + ballot.counted(Vote::Stage::awaited);
  if (voting >= wanted) return true;
  // The scene is in the past by now, so what a helper predicts is of no use.
  const OfferSize size = {static_cast<int64_t>(ballot.offer.frame(ballot.task, {}).size())};
  std::vector<Helper*> substitutes;
  helpers_.fill(substitutes, wanted - voting, Helpers::Role::voter, size, [&](const Helper& helper) {
    return !assignments_.is_enemy(ballot.player, helper.player) &&
           std::ranges::none_of(ballot.votes, [&](const Vote& vote) {
             return vote.player == helper.player || (!vote.address.empty() && vote.address == helper.address);
           });
  });
  if (voting + substitutes.size() < wanted) return false;
  for (Helper* substitute : substitutes) offer(ballot, *substitute, {});
  context_.metrics.add(Metrics::Count::jobs_reassigned, static_cast<double>(substitutes.size()));
  return true;
}

// A ballot that is settled already is recomputed only to find out who lied.
void OpenJobs::recompute(Ballot& ballot, Metrics::Count reason) {
  if (!ballot.settled) context_.metrics.add(reason);
  local_.add(ballot, !std::exchange(ballot.settled, true));
}

void OpenJobs::score_and_retire(const std::function<void(Player)>& on_role_changed) {
  for (auto& entry : ballots_) score(entry.second, on_role_changed);
  std::erase_if(latest_, [this](const auto& entry) { return ballots_.at(entry.second).settled; });
  std::erase_if(ballots_, [](const auto& entry) {
    return entry.second.settled && std::ranges::count(entry.second.votes, Vote::Stage::awaited, &Vote::stage) == 0;
  });
  context_.metrics.set(Metrics::Level::jobs_open, static_cast<double>(latest_.size()));
}

void OpenJobs::score(Ballot& ballot, const std::function<void(Player)>& on_role_changed) {
  if (!ballot.server_answer && !ballot.accepted) return;
  for (Vote& vote : ballot.votes) {
    if (vote.stage != Vote::Stage::given) continue;
    // With no answer of the server's, all have agreed so far. A late vote can still expose those who were believed.
    if (!ballot.server_answer || vote.answer == *ballot.server_answer) {
      if (!std::exchange(vote.scored, true) && helpers_.credit(vote.player)) on_role_changed(vote.player);
    } else if (helpers_.role_of(vote.player) != Helpers::Role::excluded) {
      const std::string_view name = context_.game().jobs->table[ballot.task.job].duty.name;
      log_event(LogLevel::warning, "helper excluded for a wrong answer",
                {{"player", vote.player}, {"job", std::string(name)}, {"tick", ballot.task.scene.tick()}});
      context_.registry.audit(
          fmt::format("the server excluded player {} from jobs, for a wrong answer to \"{}\"", vote.player, name));
      context_.metrics.add(Metrics::Count::helpers_excluded);
      helpers_.exclude(vote.player);
      on_role_changed(vote.player);
    }
  }
}

}  // namespace myriad
