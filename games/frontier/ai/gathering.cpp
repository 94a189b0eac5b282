// Which deposit each worker gathers from.
#include "frontier/ai/ai_context.h"

namespace frontier {
namespace {

// Everything is weighed in goods. Gold is spent more slowly than food and wood, so a hand on it counts for more.
constexpr std::array<int64_t, resources.size()> goods_a_hand = {40, 60, 64};
constexpr int64_t goods_a_tile_carried = 24;
constexpr int64_t goods_worth_a_move = 220;

struct Workplace {
  const Entity<Deposit>* deposit = nullptr;
  size_t resource = 0;
  int32_t slots = 1;
  int64_t haul = 0;
  int64_t hands = 0;
  Units sent;
};

}  // namespace

void assign_workers(AiContext& context, const Units& busy) {
  const VisibleWorld& visible = context.visible;
  const auto is_depot = [&](const auto* building) {
    return building->state.finished && context.settings.buildings[building->state.type].depot;
  };
  std::vector<Workplace> places;
  for (const auto* deposit : visible.deposits) {
    const DepositBalance& type = context.settings.deposits[deposit->state.type];
    const auto* depot = nearest_of(visible.buildings, deposit->at, is_depot);
    if (depot == nullptr || !within((*depot)->at, deposit->at, tiles(30))) continue;
    const int32_t danger = std::min(visible.foes_near(deposit->at, tiles(7)), 200);
    places.push_back({deposit, static_cast<size_t>(type.resource), type.workers,
                      std::max(tile_of(distance((*depot)->at, deposit->at)) - 8, 0) * goods_a_tile_carried + danger});
  }
  if (places.empty()) return;
  std::array<int64_t, resources.size()> hands{};
  const auto place_of = [&](const Unit& worker) {
    return std::ranges::find(places, worker.subject, [](const Workplace& place) { return place.deposit->id; });
  };
  for (const auto* worker : visible.workers) {
    if (worker->state.order != Order::gather) continue;
    ++hands[worker->state.errand.which % resources.size()];
    if (const auto place = place_of(worker->state); place != places.end()) ++place->hands;
  }
  const auto drawback = [&](const Workplace& place, Point from) {
    // Half of a deposit's hands are on the road, so it employs twice as many as it admits.
    const int64_t crowding = place.hands * 10 + std::max(place.hands - 2 * place.slots + 1, int64_t{0}) * 400;
    return hands[place.resource] * goods_a_hand[place.resource] + context.ledger.goods[resources[place.resource]] / 2 +
           place.haul + crowding + int64_t{tile_of(distance(place.deposit->at, from))} * 3;
  };
  const size_t reviewed = context.any_of(visible.workers.size());
  for (size_t nth = 0; nth < visible.workers.size(); ++nth) {
    const Entity<Unit>* worker = visible.workers[nth];
    const bool gathering = worker->state.order == Order::gather;
    if ((gathering ? nth != reviewed : worker->state.order != Order::none) || std::ranges::count(busy, worker) != 0)
      continue;
    Workplace& best =
        *std::ranges::min_element(places, {}, [&](const Workplace& place) { return drawback(place, worker->at); });
    if (gathering) {
      const auto present = place_of(worker->state);
      if (present == places.end() || drawback(best, worker->at) + goods_worth_a_move > drawback(*present, worker->at))
        continue;
    }
    ++hands[best.resource];
    ++best.hands;
    best.sent.push_back(worker);
  }
  for (const Workplace& place : places) {
    if (!place.sent.empty()) context.issue(Gather{command_for(place.sent), place.deposit->id});
  }
}

}  // namespace frontier
