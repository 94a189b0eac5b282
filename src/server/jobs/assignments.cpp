#include "server/jobs/assignments.h"

#include <algorithm>
#include <utility>

namespace myriad {
namespace {

// How long a region stays lent, a member stays posted and a crew stays together, after each was last of use.
constexpr std::chrono::seconds crew_patience{15};

}  // namespace

void Assignments::note_foes(const Survey& survey, Player player, std::span<const RegionKey> regions) {
  Crew& crew = assignments_[player];
  const std::vector<Player> friends = survey.sharing_sight_with(player);
  for (const RegionKey& key : regions) {
    const Region* region = survey.region(key);
    if (region == nullptr) continue;
    for (const OwnerCount& owned : region->owners) {
      if (owned.owner == 0 || std::ranges::count(friends, owned.owner) != 0) continue;
      for (const Player foe : survey.sharing_sight_with(owned.owner)) crew.foes[foe] = clock_.now();
    }
  }
}

bool Assignments::is_foe(Player player, Player helper) const {
  const auto crew = assignments_.find(player);
  return crew != assignments_.end() && crew->second.foes.contains(helper);
}

template <class Unwanted>
void Assignments::dismiss_if(Player player, Crew& crew, Unwanted unwanted) {
  std::erase_if(crew.postings, [&](const Posting& posting) {
    if (!unwanted(posting)) return false;
    std::erase(posting.helper->armies, player);
    lend_to(*posting.helper);
    return true;
  });
}

std::vector<Helper*> Assignments::muster(Player player, const Freight& freight) {
  const Clock::Time now = clock_.now();
  Crew& crew = assignments_[player];
  crew.mustered_at = now;
  dismiss_if(player, crew, [&](const Posting& posting) {
    const Player member = posting.helper->player;
    if (now >= posting.until) crew.relieved = member;
    return now >= posting.until || now - posting.last_able > crew_patience || posting.helper->misses > 1 ||
           crew.foes.contains(member) || helpers_.role_of(member) != Helpers::Role::voter;
  });
  if (update_regions(crew, freight.regions)) {
    for (const Posting& posting : crew.postings) lend_to(*posting.helper);
  }
  if (crew.postings.size() < limits_.voters) recruit(player, crew, freight);

  std::vector<Helper*> able;
  for (Posting& posting : crew.postings) {
    if (!helpers_.can_take(*posting.helper, freight)) continue;
    posting.last_able = now;
    able.push_back(posting.helper);
  }
  return able;
}

// True if they have changed.
bool Assignments::update_regions(Crew& crew, std::span<const RegionKey> needed) const {
  const Clock::Time now = clock_.now();
  bool grew = false;
  for (const RegionKey& key : needed) grew |= crew.regions.insert_or_assign(key, now).second;
  const auto is_stale = [now](const auto& entry) { return now - entry.second > crew_patience; };
  return std::erase_if(crew.regions, is_stale) != 0 || grew;
}

void Assignments::recruit(Player player, Crew& crew, const Freight& freight) {
  std::vector<Helper*> members;
  members.reserve(limits_.voters);
  for (const Posting& posting : crew.postings) members.push_back(posting.helper);
  // Delivery spaces the regions out, so a recruit needs no room for all of them at once.
  Freight spaced = freight;
  const int64_t whole = freight.bytes_for({});
  const int64_t room = worker_.replicator().most_spare_bytes() / 4;
  for (int64_t& bytes : spaced.region_bytes) bytes = bytes * std::min(whole, room) / whole;
  helpers_.fill(members, limits_.voters, Helpers::Role::voter, spaced, [&](const Helper& helper) {
    return helper.armies.size() < limits_.armies_per_helper && helper.misses <= 1 &&
           !crew.foes.contains(helper.player) && helper.player != crew.relieved;
  });
  // With nobody to take its place, it may be posted again next time.
  crew.relieved = 0;
  // Part of a crew would cost its bytes and decide nothing.
  if (members.size() < limits_.voters) return;
  for (Helper* recruit : std::span(members).subspan(crew.postings.size())) {
    // Postings end one at a time, so that no group keeps an army to itself.
    const Clock::Time term = Clock::Time(shortest_posting) * (100 + random_.below(100)) / 100;
    crew.postings.push_back({recruit, clock_.now() + term, clock_.now()});
    recruit->armies.push_back(player);
    lend_to(*recruit);
  }
}

void Assignments::lend_to(const Helper& helper) {
  std::vector<RegionKey> regions;
  for (const Player army : helper.armies) {
    for (const auto& entry : assignments_.at(army).regions) regions.push_back(entry.first);
  }
  std::ranges::sort(regions);
  regions.erase(std::unique(regions.begin(), regions.end()), regions.end());
  worker_.replicator().set_extra_regions(helper.connection, regions);
}

void Assignments::withdraw(Helper& helper) {
  for (const Player army : std::exchange(helper.armies, {}))
    std::erase_if(assignments_.at(army).postings, [&](const Posting& posting) { return posting.helper == &helper; });
  lend_to(helper);
}

void Assignments::sweep() {
  const Clock::Time now = clock_.now();
  if (now - swept_at_ < crew_patience / 3) return;
  swept_at_ = now;
  for (auto& [player, crew] : assignments_) {
    std::erase_if(crew.foes, [now](const auto& entry) { return now - entry.second > grudge; });
    if (now - crew.mustered_at <= crew_patience) continue;
    dismiss_if(player, crew, [](const Posting& /*posting*/) { return true; });
    crew.regions.clear();
  }
  std::erase_if(assignments_,
                [](const auto& entry) { return entry.second.postings.empty() && entry.second.foes.empty(); });
}

}  // namespace myriad
