#include "server/jobs/helpers.h"

#include <algorithm>
#include <utility>

namespace myriad {
namespace {

// A choice looks at a few random helpers and a few that know the regions. So it costs the same with any number of
// helpers.
constexpr size_t candidates_per_voter = 4;
constexpr size_t most_helpers_examined = 64;
constexpr uint32_t most_misses = 8;

}  // namespace

void Helper::note_answer(Clock::Time taken) {
  latency += (taken - latency) / 4;
  misses -= std::min(misses, 1U);
}

void Helper::note_miss(Clock::Time now) {
  misses = std::min(misses + 1, most_misses);
  backoff_until = now + std::chrono::seconds(1U << misses);
}

void Helper::note_decline(Clock::Time now) { backoff_until = std::max(backoff_until, now + std::chrono::seconds(1)); }

int64_t OfferSize::bytes_for(std::span<const RegionKey> known) const {
  int64_t bytes = header_bytes;
  for (size_t nth = 0; nth < regions.size(); ++nth) {
    if (!std::ranges::binary_search(known, regions[nth])) bytes += region_bytes[nth];
  }
  return bytes;
}

void Helpers::add(net::Connection connection, Player player, std::string address) {
  const double rate = limits_.jobs_per_second;
  const auto [entry, added] =
      helpers_.try_emplace(connection, Helper{connection, player, std::move(address), TokenBucket(rate, rate)});
  if (const auto backoff = backoffs_.find(player); added && backoff != backoffs_.end())
    std::tie(entry->second.misses, entry->second.backoff_until) = backoff->second;
  if (added) (role_of(player) == Role::voter ? voters_ : on_trial_).push_back(&entry->second);
}

void Helpers::remove(net::Connection connection) {
  Helper* helper = find(connection);
  if (helper == nullptr) return;
  std::erase_if(backoffs_, [now = clock_.now()](const auto& entry) { return entry.second.second <= now; });
  if (helper->backoff_until > clock_.now()) backoffs_[helper->player] = {helper->misses, helper->backoff_until};
  std::erase(voters_, helper);
  std::erase(on_trial_, helper);
  helpers_.erase(connection);
}

Helper* Helpers::find(net::Connection connection) {
  const auto found = helpers_.find(connection);
  return found == helpers_.end() ? nullptr : &found->second;
}

std::vector<net::Connection> Helpers::connections_of(Player player) const {
  std::vector<net::Connection> connections;
  for (const auto& [connection, helper] : helpers_) {
    if (helper.player == player) connections.push_back(connection);
  }
  return connections;
}

int32_t Helpers::reputation_of(Player player) const {
  const Account* account = registry_.find(player);
  return account == nullptr || account->is_guest() ? Account::caught_lying : account->reputation;
}

Helpers::Role Helpers::role_of(Player player) const {
  const int32_t reputation = reputation_of(player);
  if (reputation < 0) return Role::excluded;
  return reputation < static_cast<int32_t>(limits_.trials) ? Role::on_trial : Role::voter;
}

bool Helpers::credit(Player player) {
  const int32_t reputation = reputation_of(player);
  if (reputation < 0 || reputation >= full_reputation) return false;
  Account account = *registry_.find(player);
  ++account.reputation;
  registry_.update(std::move(account));
  return reputation + 1 == static_cast<int32_t>(limits_.trials);
}

void Helpers::exclude(Player player) {
  if (reputation_of(player) < 0) return;
  Account account = *registry_.find(player);
  account.reputation = Account::caught_lying;
  registry_.update(std::move(account));
}

bool Helpers::can_take(const Helper& helper, const OfferSize& offer) const {
  const Clock::Time now = clock_.now();
  return helper.open_jobs < most_jobs_per_helper && helper.backoff_until <= now &&
         TokenBucket(helper.offers).take(now) &&
         offer.bytes_for(replicator_.predicted_regions(helper.connection)) < replicator_.spare_bytes(helper.connection);
}

// Lower is better: how soon it should answer, then how much it must be sent. All who would answer in two thirds of the
// time allowed are equal, or liars would be chosen merely by sitting close to the server.
std::pair<int64_t, int64_t> Helpers::rank_of(const Helper& helper, const OfferSize& offer) const {
  const int64_t bytes = offer.bytes_for(replicator_.predicted_regions(helper.connection));
  const Clock::Time sending = Clock::Time(std::chrono::seconds(1)) * bytes / replicator_.spare_bytes(helper.connection);
  return {(sending + helper.latency) * 3 / std::chrono::milliseconds(2 * limits_.answer_ms), bytes};
}

void Helpers::fill(std::vector<Helper*>& panel, size_t size, Role role, const OfferSize& offer, const Filter& allowed) {
  if (panel.size() >= size) return;
  // Reputation also changes elsewhere: on the account's other connections, and by the operator.
  const auto promoted = std::ranges::partition(
      on_trial_.begin(), on_trial_.begin() + static_cast<ptrdiff_t>(std::min(on_trial_.size(), most_helpers_examined)),
      [&](const Helper* helper) { return role_of(helper->player) != Role::voter; });
  voters_.insert(voters_.end(), promoted.begin(), promoted.end());
  on_trial_.erase(promoted.begin(), promoted.end());

  const auto is_independent = [&](const Helper* helper) {
    return std::ranges::all_of(panel, [&](const Helper* chosen) { return helper->is_independent_of(*chosen); });
  };
  std::vector<Helper*> candidates;
  const auto consider = [&](Helper* helper) {
    if (helper != nullptr && std::ranges::count(candidates, helper) == 0 && is_independent(helper) &&
        can_take(*helper, offer) && role_of(helper->player) == role && allowed(*helper))
      candidates.push_back(helper);
  };
  std::vector<Helper*>& pool = role == Role::voter ? voters_ : on_trial_;
  const size_t wanted = candidates_per_voter * (size - panel.size());
  for (size_t nth = 0; nth < std::min(pool.size(), most_helpers_examined) && candidates.size() < wanted; ++nth) {
    std::swap(pool[nth], pool[nth + random_.below(static_cast<uint32_t>(pool.size() - nth))]);
    consider(pool[nth]);
  }
  // One voter of a new panel is chosen at random, so that nothing which liars control can give them all of it.
  if (panel.empty() && size > 1 && !candidates.empty()) panel.push_back(candidates.front());
  for (const RegionKey& key : offer.regions) {
    for (const ViewerId viewer : replicator_.viewers_predicting(key, candidates_per_voter)) consider(find(viewer));
  }

  std::ranges::stable_sort(candidates, {}, [&](const Helper* helper) { return rank_of(*helper, offer); });
  for (Helper* candidate : candidates) {
    if (panel.size() < size && is_independent(candidate)) panel.push_back(candidate);
  }
}

}  // namespace myriad
