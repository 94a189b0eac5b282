// An all-in rush in a match of two. It stops at 12 workers, spends everything on fighters from three barracks, and
// sends them at the enemy's start as soon as it has a dozen. It uses the shipped balance's names.
#pragma once

#include "frontier/ai/ai_context.h"
#include "frontier/rules/commands/realm_commands.h"

namespace myriad::testing {

inline void rush_to_build(frontier::AiContext& context, frontier::Goods& goods) {
  const frontier::Ledger& ledger = context.ledger;
  const auto count = [&](std::string_view name) {
    return std::ranges::count(ledger.holdings, frontier::number_named(context.settings.buildings, name),
                              &frontier::Holding::type);
  };
  const bool cramped = 15 + 10 * count("house") - ledger.supply < 2 * count("barracks");
  const auto* builder = frontier::nearest_of(context.visible.workers, ledger.home, [](const auto* worker) {
    return worker->state.order != frontier::Order::build;
  });
  frontier::Units busy;
  if (builder != nullptr && (cramped || count("barracks") < 3)) {
    const int32_t price = cramped ? 50 : 150;
    const Point at = context.random_point_near(ledger.home + Point{0, tiles(5)}, tiles(6));
    if (goods.wood >= price) busy.push_back(*builder);
    if (goods.wood >= price)
      context.issue(frontier::Build{frontier::command_for(busy), cramped ? "house" : "barracks", at});
    goods.add(frontier::Resource::wood, -price);
  }
  frontier::assign_workers(context, busy);
}

inline std::vector<Value> rush(const Survey& survey, Player player) {
  const auto* ledger = survey.service<frontier::Ledger>(player);
  if (survey.world().tick() % 10 != 0 || ledger == nullptr) return {};
  const frontier::RealmBrief brief = {player, *ledger};
  frontier::AiContext context(survey, brief);
  frontier::Goods goods = ledger->goods;
  rush_to_build(context, goods);
  for (const frontier::Holding& holding : ledger->holdings) {
    if (!holding.finished || !holding.jobs.empty()) continue;
    const std::string& building = context.settings.buildings[holding.type].name;
    if (building == "hall" && context.visible.workers.size() < 12) context.issue(frontier::Train{holding.id, "worker"});
    if (building == "barracks")
      context.issue(frontier::Train{
          holding.id, goods.wood >= 40 && goods.gold >= 30 && context.any_of(3) > 0 ? "archer" : "soldier"});
  }
  frontier::Units waiting;
  frontier::Units arrived;
  for (const auto* fighter : context.visible.fighters) {
    if (fighter->state.order == frontier::Order::none)
      (within(fighter->at, ledger->home, tiles(16)) ? waiting : arrived).push_back(fighter);
  }
  const Point theirs = context.settings.homes[2 - player];
  if (waiting.size() >= 12) context.issue(frontier::AttackMove{frontier::command_for(waiting), theirs});
  if (!arrived.empty())
    context.issue(frontier::AttackMove{frontier::command_for(arrived), context.random_point_near(theirs, tiles(12))});
  return std::move(context.commands);
}

}  // namespace myriad::testing
