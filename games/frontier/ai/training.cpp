// What each building trains or studies next.
#include "frontier/ai/ai_context.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

constexpr size_t fighters_before_studies = 10;

bool is_about_to_idle(const AiContext& context, const Holding& holding) {
  return holding.finished &&
         (holding.jobs.empty() ||
          (holding.jobs.size() == 1 && holding.done_at <= context.now + context.personality.ticks_between_plans));
}

// Of the commands given so far this turn too, since the ledger has not yet had them.
int32_t supply_spoken_for(const AiContext& context) {
  int32_t supply = context.ledger.supply;
  for (const Value& command : context.commands) {
    const auto* order = command.as<Train>();
    const auto type = order != nullptr ? number_named(context.settings.types, order->kind) : std::nullopt;
    if (type) supply += context.settings.types[*type].supply;
  }
  return supply;
}

bool can_order(const AiContext& context, const Goods& goods, const Holding& holding, Job job) {
  const Settings& settings = context.settings;
  const JobTerms terms = terms_of(settings, job);
  return terms.building == settings.buildings[holding.type].name && !goods.first_short_of(terms.cost) &&
         (job.upgrade || supply_spoken_for(context) + terms.supply <= context.ledger.most_supply(settings)) &&
         context.ledger.validate_petition(settings, context.now, {.building = holding.id, .job = job}).empty();
}

void order_job(AiContext& context, Goods& goods, const Holding& holding, Job job) {
  const JobTerms terms = terms_of(context.settings, job);
  goods.add(terms.cost, -100);
  context.issue(Train{holding.id, terms.name});
}

// Its part of the army that the commander wants.
int32_t share_wanted(const AiContext& context, const UnitType& type) {
  if (type.role == Role::worker || type.damage == 0) return 0;
  if (type.role == Role::hero) return context.personality.learned ? 100 : 0;
  const int32_t share = type.role == Role::siege ? 1 : type.role == Role::cavalry ? 4 : 1 + 2 * type.share;
  const Role menace = context.brief.mind.scouting.menace_role;
  return context.personality.learned && menace != Role::none && type.beats == menace ? share + 6 : share;
}

}  // namespace

void train_workers(AiContext& context, Goods& goods) {
  const auto worker = std::ranges::find(context.settings.types, Role::worker, &UnitType::role);
  if (worker == context.settings.types.end() || context.visible.workers.size() >= context.personality.workers) return;
  const Job job = {false, static_cast<uint8_t>(worker - context.settings.types.begin())};
  for (const Holding& holding : context.ledger.holdings) {
    if (!is_about_to_idle(context, holding) || !can_order(context, goods, holding, job)) continue;
    return order_job(context, goods, holding, job);
  }
}

void research_gathering(AiContext& context, Goods& goods) {
  const auto& upgrades = context.settings.upgrades;
  for (uint8_t type = 0; context.personality.thrifty && type < upgrades.size(); ++type) {
    if (upgrades[type].load == 0 || has_bit(context.ledger.upgrades_begun, type)) continue;
    for (const Holding& holding : context.ledger.holdings) {
      if (!holding.finished || context.settings.buildings[holding.type].name != upgrades[type].studied_at) continue;
      if (can_order(context, goods, holding, {true, type})) return order_job(context, goods, holding, {true, type});
      if (goods.first_short_of(upgrades[type].cost)) return goods.add(upgrades[type].cost, -100);
    }
  }
}

void train_fighters(AiContext& context, Goods& goods) {
  const Settings& settings = context.settings;
  std::array<int32_t, most_unit_types> counts{};
  for (const auto* fighter : context.visible.fighters) ++counts[fighter->state.type];
  const bool studious = context.personality.learned && context.visible.fighters.size() >= fighters_before_studies;
  uint32_t studies_ordered = 0;
  for (const Holding& holding : context.ledger.holdings) {
    if (!is_about_to_idle(context, holding)) continue;
    std::optional<Job> chosen;
    for (uint8_t type = 0; studious && !chosen && type < settings.upgrades.size(); ++type) {
      if (has_bit(studies_ordered, type) || (context.personality.thrifty && settings.upgrades[type].load > 0) ||
          !can_order(context, goods, holding, {true, type}))
        continue;
      chosen = {true, type};
      studies_ordered |= 1U << type;
    }
    const bool has_room = !chosen && supply_spoken_for(context) < context.personality.most_supply;
    int32_t least_met = INT32_MAX;
    for (uint8_t type = 0; has_room && type < settings.types.size(); ++type) {
      const UnitType& unit = settings.types[type];
      const int32_t share = share_wanted(context, unit);
      const int32_t met = share == 0 ? INT32_MAX : (counts[type] + 1) * 1000 / share;
      // It makes do with a unit that it has plenty of only when it has goods to spare.
      Goods twice = unit.cost;
      twice.add(unit.cost);
      const bool enough =
          met > static_cast<int32_t>(context.visible.fighters.size() + 8) * 70 && goods.first_short_of(twice);
      if (met >= least_met || enough || (unit.role == Role::hero && counts[type] > 0) ||
          !can_order(context, goods, holding, {false, type}))
        continue;
      least_met = met;
      chosen = {false, type};
    }
    if (!chosen) continue;
    if (!chosen->upgrade) ++counts[chosen->type];
    order_job(context, goods, holding, *chosen);
  }
}

}  // namespace frontier
