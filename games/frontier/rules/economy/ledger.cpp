// What a ledger holds, and what it will and will not allow.
#include "frontier/rules/economy/ledger.h"

namespace frontier {
namespace {

std::string validate_payment(const Goods& goods, const Goods& price) {
  const std::optional<Resource> lacking = goods.first_short_of(price);
  if (!lacking) return {};
  return "not enough " + std::string(resource_names[static_cast<size_t>(*lacking)]) + ": it takes " +
         std::to_string(price[*lacking]) + ", and you have " + std::to_string(goods[*lacking]);
}

std::string seconds_until(Tick then, Tick now) {
  return std::to_string((then - now + ticks_per_second - 1) / ticks_per_second) + " s";
}

std::string validate_job(const Ledger& ledger, const Settings& settings, const Holding& holding, Job job) {
  const JobTerms terms = terms_of(settings, job);
  const std::string& building = settings.buildings[holding.type].name;
  if (terms.building != building) return "a " + building + " cannot make " + terms.name;
  if (!holding.finished) return "the " + building + " is not finished";
  if (holding.jobs.full()) return "the queue is full: it holds " + std::to_string(most_jobs);
  if (job.upgrade) {
    if (has_bit(ledger.upgrades_begun, job.type)) return terms.name + " is already studied or being studied";
    const std::string& needs = settings.upgrades[job.type].needs;
    if (const auto first = number_named(settings.upgrades, needs); first && !has_bit(ledger.upgrades, *first))
      return terms.name + " needs " + needs + " first";
  } else {
    const auto hero = std::ranges::find(ledger.heroes, job.type, &HeroRoll::type);
    if (hero != ledger.heroes.end() && hero->alive) return "you already have your " + terms.name;
    if (ledger.supply + terms.supply > ledger.most_supply(settings)) {
      return ledger.most_supply(settings) == settings.realm.most_supply ? "your realm is as large as it can be"
                                                                        : "not enough supply: build more houses";
    }
  }
  return validate_payment(ledger.goods, terms.cost);
}

}  // namespace

JobTerms terms_of(const Settings& settings, Job job) {
  if (job.upgrade) {
    const UpgradeBalance& upgrade = settings.upgrades[job.type];
    return {upgrade.name, upgrade.studied_at, upgrade.cost, upgrade.ticks, 0};
  }
  const UnitType& unit = settings.types[job.type % most_unit_types];
  return {unit.name, unit.trained_at, unit.cost, unit.ticks, unit.supply};
}

const Holding* Ledger::holding(Id id) const {
  const auto found = std::ranges::find(holdings, id, &Holding::id);
  return found == holdings.end() ? nullptr : &*found;
}

bool Ledger::has_finished(const Settings& settings, std::string_view building) const {
  return std::ranges::any_of(
      holdings, [&](const Holding& held) { return held.finished && settings.buildings[held.type].name == building; });
}

int32_t Ledger::most_supply(const Settings& settings) const {
  int32_t total = 0;
  for (const Holding& held : holdings) total += held.finished ? settings.buildings[held.type].supply : 0;
  return std::min(total, settings.realm.most_supply);
}

bool Ledger::has_power(size_t spell) const {
  return std::ranges::any_of(sites, [&](const HeldSite& site) { return has_bit(site.powers, spell); });
}

std::string Ledger::validate_building(const Settings& settings, uint8_t type) const {
  const BuildingBalance& building = settings.buildings[type];
  if (defeated && settings.scenario == Scenario::match) return "you are out of this match";
  if (building.ticks == 0) return "nobody can build a " + building.name;
  if (!building.needs.empty() && !has_finished(settings, building.needs))
    return "a " + building.name + " needs a " + building.needs + " first";
  if (holdings.size() >= most_holdings)
    return "a realm may have at most " + std::to_string(most_holdings) + " buildings";
  return validate_payment(goods, building.cost);
}

std::string Ledger::validate_petition(const Settings& settings, Tick now, const Petition& petition) const {
  using Act = Petition::Act;
  const bool in_match = settings.scenario == Scenario::match;
  if (defeated && in_match) return "you are out of this match";
  if (petition.act <= Act::pull_down) {
    const Holding* held = holding(petition.building);
    if (held == nullptr) return "building " + std::to_string(raw(petition.building)) + " is not yours";
    if (petition.act == Act::enqueue) return validate_job(*this, settings, *held, petition.job);
    if (petition.act == Act::cancel && petition.number >= held->jobs.size())
      return "there is nothing at that place in the queue";
  } else if (petition.act == Act::invoke) {
    const std::string& name = settings.spells[petition.number % most_spells].name;
    if (!has_power(petition.number)) return "none of your holy sites grants " + name;
    if (const Tick ready = power_ready_at(petition.number); ready > now)
      return name + " is ready in " + seconds_until(ready, now);
    if (realm.shielded) return "you cannot use powers while you are shielded";
  } else if (petition.act == Act::ally || petition.act == Act::break_with) {
    if (in_match) return "the teams of a match are fixed";
    if (petition.act == Act::ally && includes(realm.allies, petition.number)) return "you are allies already";
    if (petition.act == Act::ally && realm.allies.full())
      return "a realm may have at most " + std::to_string(most_allies) + " allies";
  } else if (petition.act == Act::resign && !in_match) {
    return "only a match can be resigned";
  }
  return {};
}

std::string Ledger::validate_beginning_again(const Settings& settings, Tick now) const {
  if (settings.scenario == Scenario::match) return "nobody begins again in a match";
  if (!defeated) return "your realm still stands";
  // Otherwise pulling down one's own hall would be a way to raise free units.
  const Tick allowed = settled_at + static_cast<Tick>(settings.realm.shield_ticks);
  return allowed > now ? "you can begin again in " + seconds_until(allowed, now) : "";
}

void Payment::describe(Describe<Payment>& payment) {
  payment.field("known", &Payment::known);
  payment.field("goods", &Payment::goods);
  payment.field("supply", &Payment::supply).range(0, most_unit_supply);
}

void QueuedJob::describe(Describe<QueuedJob>& job) {
  describe_fields(job);
  job.field("paid", &QueuedJob::paid);
}

void Holding::describe(Describe<Holding>& holding) {
  holding.field("id", &Holding::id);
  holding.field("at", &Holding::at);
  holding.field("type", &Holding::type).range(0, most_building_types - 1);
  holding.field("finished", &Holding::finished);
  holding.field("paid_for", &Holding::paid_for);
  holding.field("paid", &Holding::paid);
  holding.field("jobs", &Holding::jobs);
  holding.field("done_at", &Holding::done_at);
  holding.field("rallies", &Holding::rallies);
  holding.field("rally", &Holding::rally);
  holding.field("rally_deposit", &Holding::rally_deposit);
  holding.field("rally_resource", &Holding::rally_resource).choices(resource_names);
}

void HeroRoll::describe(Describe<HeroRoll>& hero) {
  hero.field("type", &HeroRoll::type).range(0, most_unit_types - 1);
  hero.field("experience", &HeroRoll::experience);
  hero.field("alive", &HeroRoll::alive);
}

void SuppliedUnit::describe(Describe<SuppliedUnit>& unit) {
  unit.field("id", &SuppliedUnit::id);
  unit.field("supply", &SuppliedUnit::supply).range(0, most_unit_supply);
}

void HeldSite::describe(Describe<HeldSite>& site) {
  site.field("at", &HeldSite::at);
  site.field("since", &HeldSite::since);
  site.field("powers", &HeldSite::powers);
}

void Ledger::validate(Validator& check) const {
  const auto& settings = check.settings<Settings>();
  for (const Holding& held : holdings) {
    check.index("holdings.type", held.type, settings.buildings.size());
    for (const Job& job : held.jobs) job.validate(check);
  }
  for (const HeroRoll& hero : heroes) check.index("heroes.type", hero.type, settings.types.size());
}

void Ledger::describe(Describe<Ledger>& ledger) {
  ledger.name("ledger");
  ledger.field("settled", &Ledger::settled);
  ledger.field("defeated", &Ledger::defeated);
  ledger.field("home", &Ledger::home);
  ledger.field("settled_at", &Ledger::settled_at);
  ledger.field("starts", &Ledger::starts);
  ledger.field("first_units", &Ledger::first_units);
  ledger.field("goods", &Ledger::goods);
  ledger.field("supply", &Ledger::supply).range(0, INT32_MAX);
  ledger.field("holdings", &Ledger::holdings).at_most(2 * most_holdings);
  ledger.field("units", &Ledger::units).at_most(most_supplied_units);
  ledger.field("upgrades", &Ledger::upgrades);
  ledger.field("upgrades_begun", &Ledger::upgrades_begun);
  ledger.field("heroes", &Ledger::heroes).at_most(most_unit_types);
  ledger.field("sites", &Ledger::sites).at_most(most_sites_held);
  ledger.field("powers_ready_at", &Ledger::powers_ready_at).at_most(most_spells);
  ledger.field("realm", &Ledger::realm);
  ledger.field("shield_until", &Ledger::shield_until);
  ledger.field("offers_made", &Ledger::offers_made);
  ledger.field("offers_received", &Ledger::offers_received);
  ledger.field("invitation", &Ledger::invitation);
  ledger.field("steward", &Ledger::steward);
  ledger.field("tally", &Ledger::tally);
  ledger.field("seen_at", &Ledger::seen_at);
  ledger.field("seen_tally", &Ledger::seen_tally);
  ledger.field("raiders", &Ledger::raiders);
  ledger.field("watching_absence", &Ledger::watching_absence);
  ledger.field("fallen", &Ledger::fallen).at_most(most_fallen);
}

}  // namespace frontier
