#include "server/jobs/assignments.h"
#include "sim/query/region_lookup.h"

#include <algorithm>
#include <utility>

#include "sim/storage/sort_unique.h"

namespace myriad {
namespace {

// How long a region stays replicated, a helper assigned and a group together, after each was last of use.
constexpr std::chrono::seconds idle_timeout{15};

}  // namespace

void Assignments::note_enemies(const Survey& survey, Player player, std::span<const RegionKey> regions) {
  HelperGroup& group = groups_[player];
  const std::vector<Player> allies = survey.sharing_sight_with(player);
  for (const RegionKey& key : regions) {
    const RegionState* region = region_at(survey, key);
    if (region == nullptr) continue;
    for (const OwnerCount& owned : region->owners) {
      if (owned.owner == 0 || std::ranges::count(allies, owned.owner) != 0) continue;
      for (const Player enemy : survey.sharing_sight_with(owned.owner)) group.enemies[enemy] = clock_.now();
    }
  }
}

bool Assignments::is_enemy(Player player, Player helper) const {
  const auto group = groups_.find(player);
  return group != groups_.end() && group->second.enemies.contains(helper);
}

template <class Unwanted>
void Assignments::unassign_if(Player player, HelperGroup& group, Unwanted unwanted) {
  std::erase_if(group.assignments, [&](const Assignment& assignment) {
    if (!unwanted(assignment)) return false;
    std::erase(assignment.helper->assigned_to, player);
    replicate_regions_to(*assignment.helper);
    return true;
  });
}

std::vector<Helper*> Assignments::assign(Player player, const OfferSize& offer) {
  const Clock::Time now = clock_.now();
  HelperGroup& group = groups_[player];
  group.last_job_at = now;
  unassign_if(player, group, [&](const Assignment& assignment) {
    const Player member = assignment.helper->player;
    if (now >= assignment.until) group.just_ended = member;
    return now >= assignment.until || now - assignment.last_able > idle_timeout || assignment.helper->misses > 1 ||
           group.enemies.contains(member) || helpers_.role_of(member) != Helpers::Role::voter;
  });
  if (update_regions(group, offer.regions)) {
    for (const Assignment& assignment : group.assignments) replicate_regions_to(*assignment.helper);
  }
  if (group.assignments.size() < limits_.voters) add_members(player, group, offer);

  std::vector<Helper*> able;
  for (Assignment& assignment : group.assignments) {
    if (!helpers_.can_take(*assignment.helper, offer)) continue;
    assignment.last_able = now;
    able.push_back(assignment.helper);
  }
  return able;
}

// True if they have changed.
bool Assignments::update_regions(HelperGroup& group, std::span<const RegionKey> needed) const {
  const Clock::Time now = clock_.now();
  bool grew = false;
  for (const RegionKey& key : needed) grew |= group.regions.insert_or_assign(key, now).second;
  const auto is_stale = [now](const auto& entry) { return now - entry.second > idle_timeout; };
  return std::erase_if(group.regions, is_stale) != 0 || grew;
}

void Assignments::add_members(Player player, HelperGroup& group, const OfferSize& offer) {
  std::vector<Helper*> members;
  members.reserve(limits_.voters);
  for (const Assignment& assignment : group.assignments) members.push_back(assignment.helper);
  // Replication spreads the regions over time, so a new member needs no room for all of them at once.
  OfferSize spaced = offer;
  const int64_t whole = offer.bytes_for({});
  const int64_t room = replicator_.most_spare_bytes() / 4;
  for (int64_t& bytes : spaced.region_bytes) bytes = bytes * std::min(whole, room) / whole;
  helpers_.fill(members, limits_.voters, Helpers::Role::voter, spaced, [&](const Helper& helper) {
    return helper.assigned_to.size() < limits_.armies_per_helper && helper.misses <= 1 &&
           !group.enemies.contains(helper.player) && helper.player != group.just_ended;
  });
  // With nobody to take its place, it may be assigned again next time.
  group.just_ended = 0;
  // Part of a group would cost its bytes and decide nothing.
  if (members.size() < limits_.voters) return;
  for (Helper* member : std::span(members).subspan(group.assignments.size())) {
    // Assignments end one at a time, so that no group keeps a computer player to itself.
    const Clock::Time term = Clock::Time(shortest_assignment) * (100 + random_.below(100)) / 100;
    group.assignments.push_back({member, clock_.now() + term, clock_.now()});
    member->assigned_to.push_back(player);
    replicate_regions_to(*member);
  }
}

void Assignments::replicate_regions_to(const Helper& helper) {
  std::vector<RegionKey> regions;
  for (const Player assigned : helper.assigned_to) {
    for (const auto& entry : groups_.at(assigned).regions) regions.push_back(entry.first);
  }
  sort_unique(regions);
  replicator_.set_extra_regions(helper.connection, regions);
}

void Assignments::withdraw(Helper& helper) {
  for (const Player assigned : std::exchange(helper.assigned_to, {}))
    std::erase_if(groups_.at(assigned).assignments,
                  [&](const Assignment& assignment) { return assignment.helper == &helper; });
  replicate_regions_to(helper);
}

void Assignments::sweep() {
  const Clock::Time now = clock_.now();
  if (now - swept_at_ < idle_timeout / 3) return;
  swept_at_ = now;
  for (auto& [player, group] : groups_) {
    std::erase_if(group.enemies, [now](const auto& entry) { return now - entry.second > enemy_timeout; });
    if (now - group.last_job_at <= idle_timeout) continue;
    unassign_if(player, group, [](const Assignment& /*assignment*/) { return true; });
    group.regions.clear();
  }
  std::erase_if(groups_,
                [](const auto& entry) { return entry.second.assignments.empty() && entry.second.enemies.empty(); });
}

}  // namespace myriad
