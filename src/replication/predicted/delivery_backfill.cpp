// A view that is cheap to predict whole may be dear to predict in part, and too large to gain at once. Then a successor
// with no budget gains all of it, and its packets queue behind that until the viewer's budget has let them through.
// Shares are in sixteenths of the budget.
#include <algorithm>

#include "replication/predicted/delivery.h"

namespace myriad {
namespace {

constexpr size_t most_backfills = 64;
// Of one view, and of all that are first encoded on one tick.
constexpr size_t most_entities = 20'000;
constexpr size_t most_own_missing = 48;
constexpr Tick seconds_for_own_army = 4;
constexpr int64_t dearest_upkeep = 6;
// The rest keeps the stream going, since the player plays on meanwhile.
constexpr int64_t pieces_and_upkeep = 11;
constexpr int64_t fullest_with_a_piece = 14;
// Its first costly tick would otherwise lose the successor all that it knows.
constexpr int64_t fullest_at_takeover = 11;
constexpr Tick seconds_after_a_trial = 5;
constexpr Tick most_seconds = 60;
constexpr Tick seconds_after_a_failure = 120;
constexpr int64_t no_budget = int64_t{1} << 40U;

size_t population_of(const World& world, std::span<const RegionKey> keys, const std::set<RegionKey>& aside = {}) {
  size_t entities = 0;
  for (const RegionKey& key : keys) {
    const Region* region = world.regions().find(key);
    if (region != nullptr && !aside.contains(key)) entities += region->population();
  }
  return entities;
}

}  // namespace

void Delivery::add_successor(const Viewer& viewer, Viewer::Role role) {
  Viewer& successor = seat_anew(successor_id(viewer.id), viewer.player, no_budget);
  successor.role = role;
  successor.wanted = viewer.wanted;
  successor.view_differs = true;
}

void Delivery::stop_backfill(Viewer& viewer, Tick seconds_of_rest) {
  remove(successor_id(viewer.id));
  viewer.backfill.reset();
  viewer.no_backfill_until = world_.tick() + seconds_of_rest * ticks_a_second();
}

// Viewers begin on the same ticks, so that those of one battle share its encoding.
void Delivery::begin_backfills(std::vector<Packet>& packets) {
  if (world_.tick() % ticks_a_second() != 0) return;
  auto under_way = static_cast<size_t>(std::distance(viewers_.lower_bound(first_successor_id), viewers_.end()));
  std::set<RegionKey> encoded;
  size_t entities_encoded = 0;
  for (auto& [id, viewer] : viewers_) {
    if (viewer.role != Viewer::Role::viewer) break;
    if (!viewer.backfill) {
      if (under_way == most_backfills || !is_stuck(viewer)) continue;
      ++under_way;
      viewer.backfill = {.began = world_.tick()};
      add_successor(viewer, Viewer::Role::on_trial);
    } else if (!viewer.backfill->sending) {
      const size_t entities = entities_encoded + population_of(world_, viewer.wanted, encoded);
      if (entities > most_entities || !has_passed_trial(viewer)) {
        stop_backfill(viewer, seconds_after_a_trial);
        continue;
      }
      entities_encoded = entities;
      encoded.insert(viewer.wanted.begin(), viewer.wanted.end());
      viewer.backfill = {.began = world_.tick(), .sending = true};
      add_successor(viewer, Viewer::Role::successor);
      send_piece(viewer, {protocol::BackfillFragment::Step::first, {}}, packets);
    }
  }
}

bool Delivery::is_stuck(const Viewer& viewer) const {
  const auto rests = [](const auto& entry) { return entry.second.stage == Wait::Stage::resting; };
  return world_.tick() >= viewer.no_backfill_until && std::ranges::any_of(viewer.waits, rests) &&
         population_of(world_, viewer.wanted) <= most_entities;
}

// It must at least halve what the viewer costs now.
bool Delivery::has_passed_trial(const Viewer& viewer) const {
  const Budget& budget = viewer.budget;
  const int64_t upkeep = viewer.backfill->trial_bytes * budget.ticks() / static_cast<int64_t>(ticks_a_second());
  return !viewer.waits.empty() && upkeep <= std::min(budget.sixteenths(dearest_upkeep), budget.spent() / 2);
}

// At first the player's own army goes before them, since its regions have just gone from prediction to the stream.
int64_t Delivery::bytes_for_pieces(const Viewer& viewer) const {
  const bool early = world_.tick() < viewer.backfill->began + seconds_for_own_army * ticks_a_second();
  if (early && viewer.stream.own_missing() > most_own_missing) return 0;
  return viewer.budget.sixteenths(pieces_and_upkeep) - viewer.budget.spent(Budget::upkeep);
}

void Delivery::send_piece(Viewer& viewer, const protocol::BackfillFragment& piece, std::vector<Packet>& packets) {
  packets.push_back({viewer.id, protocol::backfill_frame(piece)});
  viewer.budget.spend(Budget::gains, Budget::frame_bytes + std::ssize(piece.bytes));
}

void Delivery::carry_on_backfill(Viewer& viewer, std::string_view successors_frame, std::vector<Packet>& packets) {
  using Step = protocol::BackfillFragment::Step;
  Backfill& progress = *viewer.backfill;
  const Budget& budget = viewer.budget;
  if (!progress.sending) {
    progress.trial_bytes += std::ssize(successors_frame);
    return;
  }
  progress.backlog.add_frame(successors_frame);
  const auto ticks_left = static_cast<int64_t>(progress.began + most_seconds * ticks_a_second() - world_.tick());
  const int64_t most_to_come = budget.sixteenths(pieces_and_upkeep) / budget.ticks() * ticks_left;
  if (std::ssize(progress.backlog) > std::min<int64_t>(most_to_come, protocol::most_backfill_bytes)) {
    send_piece(viewer, {Step::abandoned, {}}, packets);
    return stop_backfill(viewer, seconds_after_a_failure);
  }
  const int64_t share = bytes_for_pieces(viewer) / budget.ticks();
  const int64_t room = std::min(share, budget.sixteenths(fullest_with_a_piece) - budget.spent()) - Budget::frame_bytes;
  if (room <= 0) return;
  std::string bytes = progress.backlog.take_bytes(static_cast<size_t>(room));
  const bool level = progress.backlog.size() == 0 && budget.spent() <= budget.sixteenths(fullest_at_takeover);
  send_piece(viewer, {level ? Step::last : Step::more, std::move(bytes)}, packets);
  if (level) take_over(viewer.id);
}

void Delivery::take_over(ViewerId id) {
  // As a node, so that its seats still point at it.
  auto node = viewers_.extract(successor_id(id));
  Viewer& successor = node.mapped();
  node.key() = successor.id = id;
  successor.role = Viewer::Role::viewer;
  successor.budget = viewers_.at(id).budget;
  remove(id);
  viewers_.insert(std::move(node));
  ++totals_.backfills;
}

}  // namespace myriad
