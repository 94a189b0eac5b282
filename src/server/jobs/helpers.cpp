#include "server/jobs/helpers.h"

#include <algorithm>
#include <utility>

namespace myriad {
namespace {

// A choice looks at a few drawn by lot and a few that know the regions. So it costs the same with any number of
// helpers.
constexpr size_t candidates_per_seat = 4;
constexpr size_t most_helpers_examined = 64;
constexpr uint32_t most_misses = 8;

}  // namespace

void Helper::note_answer(Clock::Time taken) {
  pace += (taken - pace) / 4;
  misses -= std::min(misses, 1U);
}

void Helper::note_miss(Clock::Time now) {
  misses = std::min(misses + 1, most_misses);
  resting_until = now + std::chrono::seconds(1U << misses);
}

void Helper::note_decline(Clock::Time now) { resting_until = std::max(resting_until, now + std::chrono::seconds(1)); }

int64_t Freight::bytes_for(std::span<const RegionKey> known) const {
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
  if (const auto penalty = penalties_.find(player); added && penalty != penalties_.end())
    std::tie(entry->second.misses, entry->second.resting_until) = penalty->second;
  if (added) (role_of(player) == Role::voter ? voters_ : novices_).push_back(&entry->second);
}

void Helpers::remove(net::Connection connection) {
  Helper* helper = find(connection);
  if (helper == nullptr) return;
  std::erase_if(penalties_, [now = clock_.now()](const auto& entry) { return entry.second.second <= now; });
  if (helper->resting_until > clock_.now()) penalties_[helper->player] = {helper->misses, helper->resting_until};
  std::erase(voters_, helper);
  std::erase(novices_, helper);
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

int32_t Helpers::standing_of(Player player) const {
  const Account* account = registry_.find(player);
  return account == nullptr || account->is_guest() ? Account::caught_lying : account->standing;
}

Helpers::Role Helpers::role_of(Player player) const {
  const int32_t standing = standing_of(player);
  if (standing < 0) return Role::excluded;
  return standing < static_cast<int32_t>(limits_.trials) ? Role::on_trial : Role::voter;
}

bool Helpers::credit(Player player) {
  const int32_t standing = standing_of(player);
  if (standing < 0 || standing >= full_standing) return false;
  Account account = *registry_.find(player);
  ++account.standing;
  registry_.update(std::move(account));
  return standing + 1 == static_cast<int32_t>(limits_.trials);
}

void Helpers::exclude(Player player) {
  if (standing_of(player) < 0) return;
  Account account = *registry_.find(player);
  account.standing = Account::caught_lying;
  registry_.update(std::move(account));
}

bool Helpers::can_take(const Helper& helper, const Freight& freight) const {
  const Clock::Time now = clock_.now();
  return helper.jobs_in_hand < most_jobs_in_hand && helper.resting_until <= now &&
         TokenBucket(helper.offers).take(now) &&
         freight.bytes_for(replicator_.predicted_regions(helper.connection)) <
             replicator_.spare_bytes(helper.connection);
}

// Lower is better: how soon it should answer, then how much it must be sent. All who would answer in two thirds of the
// time allowed are equal, or liars would win seats merely by sitting close to the server.
std::pair<int64_t, int64_t> Helpers::rank_of(const Helper& helper, const Freight& freight) const {
  const int64_t bytes = freight.bytes_for(replicator_.predicted_regions(helper.connection));
  const Clock::Time sending = Clock::Time(std::chrono::seconds(1)) * bytes / replicator_.spare_bytes(helper.connection);
  return {(sending + helper.pace) * 3 / std::chrono::milliseconds(2 * limits_.answer_ms), bytes};
}

void Helpers::fill(std::vector<Helper*>& panel, size_t size, Role role, const Freight& freight, const Filter& allowed) {
  if (panel.size() >= size) return;
  // Standing also changes elsewhere: on the account's other connections, and by the operator's hand.
  const auto promoted = std::ranges::partition(
      novices_.begin(), novices_.begin() + static_cast<ptrdiff_t>(std::min(novices_.size(), most_helpers_examined)),
      [&](const Helper* helper) { return role_of(helper->player) != Role::voter; });
  voters_.insert(voters_.end(), promoted.begin(), promoted.end());
  novices_.erase(promoted.begin(), promoted.end());

  const auto is_apart = [&](const Helper* helper) {
    return std::ranges::all_of(panel, [&](const Helper* seated) { return helper->is_apart_from(*seated); });
  };
  std::vector<Helper*> candidates;
  const auto consider = [&](Helper* helper) {
    if (helper != nullptr && std::ranges::count(candidates, helper) == 0 && is_apart(helper) &&
        can_take(*helper, freight) && role_of(helper->player) == role && allowed(*helper))
      candidates.push_back(helper);
  };
  std::vector<Helper*>& pool = role == Role::voter ? voters_ : novices_;
  const size_t wanted = candidates_per_seat * (size - panel.size());
  for (size_t nth = 0; nth < std::min(pool.size(), most_helpers_examined) && candidates.size() < wanted; ++nth) {
    std::swap(pool[nth], pool[nth + random_.below(static_cast<uint32_t>(pool.size() - nth))]);
    consider(pool[nth]);
  }
  // One seat of a new panel goes by lot alone, so that nothing which liars control can give them all of it.
  if (panel.empty() && size > 1 && !candidates.empty()) panel.push_back(candidates.front());
  for (const RegionKey& key : freight.regions) {
    for (const ViewerId viewer : replicator_.viewers_predicting(key, candidates_per_seat)) consider(find(viewer));
  }

  std::ranges::stable_sort(candidates, {}, [&](const Helper* helper) { return rank_of(*helper, freight); });
  for (Helper* candidate : candidates) {
    if (panel.size() < size && is_apart(candidate)) panel.push_back(candidate);
  }
}

}  // namespace myriad
