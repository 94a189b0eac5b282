// What each building trains or studies next.
#include "frontier/ai/counsel.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

constexpr size_t fighters_before_studies = 10;

bool is_about_to_idle(const Counsel& counsel, const Holding& holding) {
  return holding.finished &&
         (holding.jobs.empty() ||
          (holding.jobs.size() == 1 && holding.done_at <= counsel.now + counsel.temper.ticks_between_plans));
}

// Of the commands given so far this turn too, since the ledger has not yet had them.
int32_t supply_spoken_for(const Counsel& counsel) {
  int32_t supply = counsel.ledger.supply;
  for (const Value& command : counsel.commands) {
    const auto* order = command.as<Train>();
    const auto type = order != nullptr ? number_named(counsel.settings.types, order->kind) : std::nullopt;
    if (type) supply += counsel.settings.types[*type].supply;
  }
  return supply;
}

bool can_order(const Counsel& counsel, const Goods& goods, const Holding& holding, Job job) {
  const Settings& settings = counsel.settings;
  const JobTerms terms = terms_of(settings, job);
  return terms.building == settings.buildings[holding.type].name && !goods.first_short_of(terms.cost) &&
         (job.upgrade || supply_spoken_for(counsel) + terms.supply <= counsel.ledger.most_supply(settings)) &&
         counsel.ledger.objection_to(settings, counsel.now, {.building = holding.id, .job = job}).empty();
}

void order_job(Counsel& counsel, Goods& goods, const Holding& holding, Job job) {
  const JobTerms terms = terms_of(counsel.settings, job);
  goods.add(terms.cost, -100);
  counsel.issue(Train{holding.id, terms.name});
}

// Its part of the army that the commander wants.
int32_t share_wanted(const Counsel& counsel, const UnitType& type) {
  if (type.role == Role::worker || type.damage == 0) return 0;
  if (type.role == Role::hero) return counsel.temper.learned ? 100 : 0;
  const int32_t share = type.role == Role::siege ? 1 : type.role == Role::cavalry ? 4 : 1 + 2 * type.share;
  const Role menace = counsel.dossier.mind.bearings.menace_role;
  return counsel.temper.learned && menace != Role::none && type.beats == menace ? share + 6 : share;
}

}  // namespace

void train_workers(Counsel& counsel, Goods& goods) {
  const auto worker = std::ranges::find(counsel.settings.types, Role::worker, &UnitType::role);
  if (worker == counsel.settings.types.end() || counsel.scene.workers.size() >= counsel.temper.workers) return;
  const Job job = {false, static_cast<uint8_t>(worker - counsel.settings.types.begin())};
  for (const Holding& holding : counsel.ledger.holdings) {
    if (!is_about_to_idle(counsel, holding) || !can_order(counsel, goods, holding, job)) continue;
    return order_job(counsel, goods, holding, job);
  }
}

void study_gathering(Counsel& counsel, Goods& goods) {
  const auto& upgrades = counsel.settings.upgrades;
  for (uint8_t type = 0; counsel.temper.thrifty && type < upgrades.size(); ++type) {
    if (upgrades[type].load == 0 || has_bit(counsel.ledger.upgrades_begun, type)) continue;
    for (const Holding& holding : counsel.ledger.holdings) {
      if (!holding.finished || counsel.settings.buildings[holding.type].name != upgrades[type].studied_at) continue;
      if (can_order(counsel, goods, holding, {true, type})) return order_job(counsel, goods, holding, {true, type});
      if (goods.first_short_of(upgrades[type].cost)) return goods.add(upgrades[type].cost, -100);
    }
  }
}

void train_fighters(Counsel& counsel, Goods& goods) {
  const Settings& settings = counsel.settings;
  std::array<int32_t, most_unit_types> counts{};
  for (const auto* fighter : counsel.scene.fighters) ++counts[fighter->state.type];
  const bool studious = counsel.temper.learned && counsel.scene.fighters.size() >= fighters_before_studies;
  uint32_t studies_ordered = 0;
  for (const Holding& holding : counsel.ledger.holdings) {
    if (!is_about_to_idle(counsel, holding)) continue;
    std::optional<Job> chosen;
    for (uint8_t type = 0; studious && !chosen && type < settings.upgrades.size(); ++type) {
      if (has_bit(studies_ordered, type) || (counsel.temper.thrifty && settings.upgrades[type].load > 0) ||
          !can_order(counsel, goods, holding, {true, type}))
        continue;
      chosen = {true, type};
      studies_ordered |= 1U << type;
    }
    const bool has_room = !chosen && supply_spoken_for(counsel) < counsel.temper.most_supply;
    int32_t least_met = INT32_MAX;
    for (uint8_t type = 0; has_room && type < settings.types.size(); ++type) {
      const UnitType& unit = settings.types[type];
      const int32_t share = share_wanted(counsel, unit);
      const int32_t met = share == 0 ? INT32_MAX : (counts[type] + 1) * 1000 / share;
      // It makes do with a unit that it has plenty of only when it has goods to spare.
      Goods twice = unit.cost;
      twice.add(unit.cost);
      const bool enough =
          met > static_cast<int32_t>(counsel.scene.fighters.size() + 8) * 70 && goods.first_short_of(twice);
      if (met >= least_met || enough || (unit.role == Role::hero && counts[type] > 0) ||
          !can_order(counsel, goods, holding, {false, type}))
        continue;
      least_met = met;
      chosen = {false, type};
    }
    if (!chosen) continue;
    if (!chosen->upgrade) ++counts[chosen->type];
    order_job(counsel, goods, holding, *chosen);
  }
}

}  // namespace frontier
