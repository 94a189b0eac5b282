#include "drift/rules/briefing.h"

#include "drift/rules/company.h"
#include "drift/rules/crate.h"
#include "drift/rules/exchange.h"

namespace drift {
namespace {

uint8_t site_of(const Settings& settings, const Ship& ship) {
  if (ship.phase == Phase::docked) return ship.berth;
  return settings.site_in(ship.phase == Phase::cruising ? ship.cruise.to.frame : ship.body.frame);
}

// A stored world may hold goods that its balance does not name, and a page cannot show those.
Accounts accounts_of(const Settings& settings, const Company& company) {
  Accounts accounts = {company.credits, company.flying, company.stores};
  std::erase_if(accounts.stores, [&](const Stored& lot) {
    return lot.good >= settings.goods.size() || lot.site >= settings.sites.size();
  });
  return accounts;
}

Fleet fleet_of(const Survey& survey, const Company& company) {
  const auto& settings = survey.settings<Settings>();
  Fleet fleet;
  for (const Id id : company.ships) {
    const Entity<Ship>* found = survey.find<Ship>(id);
    if (found == nullptr) continue;
    const Ship& ship = found->state;
    const int32_t whole = settings.hulls[ship.hull].health;
    const auto health = static_cast<uint8_t>(std::min((4 * ship.health + whole - 1) / whole, 4) * 25);
    fleet.ships.push_back({id, ship.hull, ship.orders.duty, site_of(settings, outermost_ship(survey, *found)),
                           ship.phase == Phase::docked || found->held(), health, std::clamp(ship.load(), 0, 10'000),
                           survey.holder_of(id)});
  }
  return fleet;
}

Hold hold_of_ship(const Survey& survey, const Entity<Ship>* ship) {
  Hold hold;
  if (ship == nullptr) return hold;
  for (const Found found : survey.contents(ship->id)) {
    const auto* crate = survey.find<Crate>(found.head->id);
    if (crate != nullptr && hold.crates.size() < default_capacity) hold.crates.push_back({crate->state.lot, crate->id});
  }
  return hold;
}

Market market_for(const Survey& survey, const Entity<Ship>* ship) {
  const auto& settings = survey.settings<Settings>();
  Market market = {.site = ship == nullptr ? no_site : site_of(settings, ship->state)};
  if (market.site == no_site || !settings.sites[market.site].station) return market;
  const Exchange& exchange = Exchange::in(survey);
  for (uint8_t good = 0; size_t{good} < settings.goods.size(); ++good) {
    market.prices.push_back({exchange.asks(settings, market.site, good), exchange.offers(settings, market.site, good),
                             exchange.stock(settings, market.site, good), good});
  }
  return market;
}

}  // namespace

void Accounts::describe(Describe<Accounts>& accounts) {
  accounts.name("company");
  accounts.field("credits", &Accounts::credits);
  accounts.field("flying", &Accounts::flying);
  accounts.field("stores", &Accounts::stores).at_most(most_sites * most_goods);
}

void Fleet::Entry::describe(Describe<Entry>& entry) {
  entry.field("id", &Entry::id);
  entry.field("hull", &Entry::hull).range(0, most_hulls - 1);
  entry.field("duty", &Entry::duty).choices(duty_names);
  entry.field("site", &Entry::site).range(0, no_site);
  entry.field("docked", &Entry::docked);
  entry.field("health", &Entry::health).range(0, 100);
  entry.field("cargo", &Entry::cargo).range(0, 10'000);
  entry.field("carrier", &Entry::carrier);
}

void Fleet::describe(Describe<Fleet>& fleet) {
  fleet.name("fleet");
  fleet.field("ships", &Fleet::ships).at_most(most_ships);
}

void Market::Price::describe(Describe<Price>& price) {
  price.field("good", &Price::good).range(0, most_goods - 1);
  price.field("buy", &Price::buy);
  price.field("sell", &Price::sell);
  price.field("stock", &Price::stock);
}

void Market::describe(Describe<Market>& market) {
  market.name("market");
  market.field("site", &Market::site).range(0, no_site);
  market.field("prices", &Market::prices).at_most(most_goods);
}

void Hold::Entry::describe(Describe<Entry>& entry) {
  entry.field("id", &Entry::id);
  Lot::describe(entry);
}

void Hold::describe(Describe<Hold>& hold) {
  hold.name("hold");
  hold.field("crates", &Hold::crates);
}

const Ship& outermost_ship(const Survey& survey, const Entity<Ship>& ship) {
  const Head* outside = ship.held() ? survey.outermost(ship.id).head : nullptr;
  return outside != nullptr ? static_cast<const Entity<Ship>*>(outside)->state : ship.state;
}

const Entity<Ship>* flown_by(const Survey& survey, Player player) {
  const auto* company = survey.service<Company>(player);
  return company == nullptr ? nullptr : survey.find<Ship>(company->flying);
}

std::vector<Value> brief(const Survey& survey, Player player) {
  static const Company unfounded;
  const auto* found = survey.service<Company>(player);
  const Company& company = found != nullptr ? *found : unfounded;
  return {Value::of(accounts_of(survey.settings<Settings>(), company)), Value::of(fleet_of(survey, company)),
          Value::of(market_for(survey, flown_by(survey, player))),
          Value::of(hold_of_ship(survey, flown_by(survey, player)))};
}

}  // namespace drift
