#include "drift/rules/commands.h"

#include "drift/rules/briefing.h"
#include "drift/rules/company.h"
#include "drift/rules/crate.h"
#include "drift/rules/exchange.h"

namespace drift {
namespace {

const Settings& settings_of(const Referee& referee) { return referee.survey().settings<Settings>(); }

Sky sky_of(const Referee& referee) {
  return {settings_of(referee).celestials, ticks_per_second, referee.survey().world().tick()};
}

Id company_of(const Referee& referee) { return service_id<Company>(referee.player()); }

const Entity<Ship>* flown(Referee& referee) {
  const Entity<Ship>* ship = flown_by(referee.survey(), referee.player());
  if (ship == nullptr) referee.refuse("you have no ship to fly just now");
  return ship;
}

const Entity<Ship>* flown_and_docked(Referee& referee) {
  const Entity<Ship>* ship = flown(referee);
  if (ship != nullptr && ship->state.phase != Phase::docked) referee.refuse("dock at a station first");
  return referee.refused() ? nullptr : ship;
}

bool is_listed(Referee& referee, std::string_view field, size_t number, size_t count) {
  if (number >= count)
    referee.refuse(std::string(field) + ": found " + std::to_string(number) + ", expected 0 to " +
                   std::to_string(count - 1));
  return number < count;
}

int64_t credits_of(const Referee& referee) {
  const auto* company = referee.survey().service<Company>(referee.player());
  return company == nullptr ? 0 : company->credits;
}

Orders orders_about_subject(Referee& referee, const Order& order, const Entity<Ship>& ship, const Sky& sky) {
  const Found subject = referee.seen(order.subject);
  if (subject.head == nullptr) return {};
  const bool is_ship = referee.survey().find<Ship>(order.subject) != nullptr;
  if (order.subject == ship.id) referee.refuse("a ship cannot be its own subject");
  if (order.duty == Duty::escort && (!is_ship || subject.head->owner != referee.player()))
    referee.refuse("only your own ships can be escorted");
  if (order.duty == Duty::attack && (!is_ship || subject.head->owner == referee.player()))
    referee.refuse("only another's ship can be attacked");
  if (order.duty == Duty::attack && settings_of(referee).hulls[ship.state.hull].damage == 0)
    referee.refuse("a " + settings_of(referee).hulls[ship.state.hull].name + " has no guns");
  const Survey& survey = referee.survey();
  const auto* carrier = survey.find<Ship>(order.subject);
  if (subject.head->held()) referee.refuse("it is inside another");
  if (order.duty == Duty::salvage && survey.find<Crate>(order.subject) == nullptr)
    referee.refuse("only a crate can be salvaged");
  if (order.duty == Duty::dock &&
      (!is_ship || carrier->owner != referee.player() || !settings_of(referee).hulls[carrier->state.hull].bays))
    referee.refuse("only a carrier of your own can be docked with");
  if (order.duty == Duty::salvage || order.duty == Duty::dock) {
    const Found holder = order.duty == Duty::dock ? subject : survey.find(ship.id);
    const Found cargo = order.duty == Duty::dock ? survey.find(ship.id) : subject;
    if (survey.bulk_of(survey.contents(holder.head->id)) + survey.stowage(cargo).bulk > survey.stowage(holder).room)
      referee.refuse("there is no room in the hold");
  }
  return {.duty = order.duty, .subject = order.subject, .goal = Spot::of(body_of(*subject.head), sky)};
}

Orders orders_at_site(Referee& referee, const Order& order, uint8_t hull_number, const Ship& ship, const Sky& sky) {
  const Settings& settings = settings_of(referee);
  const Spot here = ship.phase == Phase::cruising ? ship.cruise.to : Spot::of(ship.body, sky);
  const uint8_t number = order.site != no_site         ? order.site
                         : ship.phase == Phase::docked ? ship.berth
                                                       : settings.site_in(here.frame);
  if (number == no_site) referee.refuse("site: the ship is at none, so name one");
  if (referee.refused() || !is_listed(referee, "site", number, settings.sites.size())) return {};
  const Site& site = settings.sites[number];
  if (order.duty == Duty::dock && !site.station) referee.refuse(site.name + " has no station");
  if (order.duty == Duty::mine && site.rocks == 0) referee.refuse(site.name + " has no rocks");
  const Hull& hull = settings.hulls[hull_number];
  if (order.duty == Duty::mine && (hull.mining == 0 || hull.hold == 0))
    referee.refuse("a " + hull.name + " cannot mine");
  const bool on_the_spot = order.site == no_site && ship.phase != Phase::docked &&
                           (order.duty == Duty::defend || order.duty == Duty::patrol);
  return {.duty = order.duty, .site = number, .goal = on_the_spot ? here : Spot{site.celestial}};
}

}  // namespace

void Steer::check(Referee& referee) const {
  if (const auto* ship = flown(referee)) referee.post(ship->id, *this);
}

void Target::describe(Describe<Target>& target) {
  target.name("target");
  target.field("body", &Target::body);
}

void Target::check(Referee& referee) const {
  const auto* ship = flown(referee);
  if (ship != nullptr && (body == Id::none || referee.seen(body).head != nullptr)) referee.post(ship->id, Aim{body});
}

void Order::describe(Describe<Order>& order) {
  order.name("order");
  order.field("ships", &Order::ships).at_most(most_ships).required();
  order.field("duty", &Order::duty).choices(duty_names).required();
  order.field("subject", &Order::subject);
  order.field("site", &Order::site);
}

void Order::check(Referee& referee) const {
  const Sky sky = sky_of(referee);
  const bool about_subject = duty == Duty::escort || duty == Duty::attack || duty == Duty::approach ||
                             duty == Duty::salvage || (duty == Duty::dock && subject != Id::none);
  const bool where_it_is = duty == Duty::manual || duty == Duty::hold || duty == Duty::undock;
  for (const Entity<Ship>* ship : referee.own<Ship>(ships)) {
    const Ship& outside = outermost_ship(referee.survey(), *ship);
    if (ship->held() && (outside.phase != Phase::flying))
      referee.refuse("a ship cannot leave a carrier that is docked or in cruise");
    if (referee.refused()) return;
    referee.post(ship->id, about_subject ? orders_about_subject(referee, *this, *ship, sky)
                           : where_it_is ? Orders{.duty = duty}
                                         : orders_at_site(referee, *this, ship->state.hull, outside, sky));
  }
}

void Dock::check(Referee& referee) const {
  const auto* ship = flown(referee);
  if (ship == nullptr) return;
  const std::string_view bar = ship->state.bar_to_docking(settings_of(referee), sky_of(referee));
  if (!bar.empty()) return referee.refuse(std::string(bar));
  referee.post(ship->id, Orders{.duty = Duty::dock, .site = settings_of(referee).site_in(ship->state.body.frame)});
}

void Board::describe(Describe<Board>& board) {
  board.name("board");
  board.field("ship", &Board::ship).required();
}

void Board::check(Referee& referee) const {
  for (const Entity<Ship>* chosen : referee.own<Ship>({ship})) {
    if (chosen->held()) return referee.refuse("it is in a carrier; order it to undock first");
    referee.post(company_of(referee), *this);
  }
}

void Trade::describe(Describe<Trade>& trade) {
  trade.name("trade");
  trade.field("good", &Trade::good).required();
  trade.field("amount", &Trade::amount).range(-most_tonnes, most_tonnes).required();
}

void Trade::check(Referee& referee) const {
  const Settings& settings = settings_of(referee);
  const auto* ship = flown_and_docked(referee);
  if (ship == nullptr || !is_listed(referee, "good", good, settings.goods.size())) return;
  if (amount == 0) return referee.refuse("amount: more than 0 buys, and less sells");
  const std::string& name = settings.goods[good].name;
  if (amount < 0) {
    if (ship->state.carried(good) == 0) return referee.refuse("there is no " + name + " in the hold");
    return referee.post(ship->id, Offload{{good, -amount}});
  }
  const Exchange& exchange = Exchange::in(referee.survey());
  const int32_t room = settings.hulls[ship->state.hull].hold - ship->state.load();
  if (room <= 0) return referee.refuse("the hold is full");
  if (exchange.stock(settings, ship->state.berth, good) == 0)
    return referee.refuse("there is no " + name + " for sale");
  if (credits_of(referee) < exchange.asks(settings, ship->state.berth, good))
    return referee.refuse("you cannot afford any " + name);
  referee.post(company_of(referee), Buy{{good, std::min(amount, room)}, ship->id, ship->state.berth});
}

void SellStores::describe(Describe<SellStores>& sale) {
  sale.name("sell_stores");
  sale.field("site", &SellStores::site).required();
  sale.field("good", &SellStores::good).required();
}

void SellStores::check(Referee& referee) const {
  const auto* company = referee.survey().service<Company>(referee.player());
  const auto is_it = [&](const Stored& held) { return held.site == site && held.good == good; };
  if (company == nullptr || std::ranges::none_of(company->stores, is_it))
    return referee.refuse("you have none of that in store there");
  referee.post(company_of(referee), *this);
}

void Jettison::describe(Describe<Jettison>& jettison) {
  jettison.name("jettison");
  jettison.field("good", &Jettison::good).required();
  jettison.field("amount", &Jettison::amount).range(1, most_tonnes).required();
}

void Jettison::check(Referee& referee) const {
  const auto* ship = flown(referee);
  if (ship == nullptr) return;
  if (ship->state.phase != Phase::flying) return referee.refuse("cargo can be jettisoned only in flight");
  if (ship->state.carried(good) == 0) return referee.refuse("there is none of that in the hold");
  referee.post(ship->id, *this);
}

void Unload::describe(Describe<Unload>& unload) {
  unload.name("unload");
  unload.field("crate", &Unload::crate).required();
}

void Unload::check(Referee& referee) const {
  const auto* ship = flown(referee);
  if (ship == nullptr) return;
  if (referee.survey().holder_of(crate) != ship->id || referee.survey().find<Crate>(crate) == nullptr)
    return referee.refuse("there is no such crate in the hold");
  if (ship->state.phase == Phase::docked) return referee.post(crate, Unpack{ship->state.berth});
  if (ship->state.phase != Phase::flying) return referee.refuse("a crate cannot be put out in cruise");
  referee.transfer({Passage::out(crate, ship->id)});
}

void BuyShip::describe(Describe<BuyShip>& purchase) {
  purchase.name("buy_ship");
  purchase.field("hull", &BuyShip::hull).required();
}

void BuyShip::check(Referee& referee) const {
  const Settings& settings = settings_of(referee);
  const auto* ship = flown_and_docked(referee);
  if (ship == nullptr || !is_listed(referee, "hull", hull, settings.hulls.size())) return;
  const Hull& wanted = settings.hulls[hull];
  if (wanted.price == 0) return referee.refuse("a " + wanted.name + " is not for sale");
  if (credits_of(referee) < wanted.price) {
    return referee.refuse("a " + wanted.name + " costs " + std::to_string(wanted.price) + " credits, and you have " +
                          std::to_string(credits_of(referee)));
  }
  referee.post(company_of(referee), Build{hull, ship->state.berth});
}

}  // namespace drift
