// A ship's mail, cargo and guns.
#include "drift/rules/commands.h"
#include "drift/rules/company.h"
#include "drift/rules/crate.h"
#include "drift/rules/exchange.h"
#include "drift/rules/ship_turn.h"

namespace drift {
namespace {

constexpr int64_t harmless_bump = metres_a_second(60);
constexpr int64_t bump_per_damage = metres_a_second(8);
constexpr int64_t cosine_of_gun_arc = unit_one * 985 / 1000;
constexpr int64_t cosine_of_beam_arc = unit_one * 9 / 10;
constexpr int32_t seconds_to_repair = 10;

}  // namespace

void Cruise::describe(Describe<Cruise>& cruise) {
  cruise.field("from", &Cruise::from);
  cruise.field("to", &Cruise::to);
  cruise.field("ticks", &Cruise::ticks);
  cruise.field("ticks_left", &Cruise::ticks_left);
}

void Ship::validate(Validator& check) const {
  check.index("hull", hull, check.settings<Settings>().hulls.size());
  if (phase == Phase::docked) check.index("berth", berth, check.settings<Settings>().sites.size());
  orders.validate(check);
  for (const Lot& lot : cargo) lot.validate(check);
}

void Ship::arrived(Arrival& arrival) {
  const auto& origin = arrival.origin_settings<Settings>();
  const auto& settings = arrival.settings<Settings>();
  arrival.match_by_name(hull, origin.hulls, settings.hulls);
  for (Lot& lot : cargo) arrival.match_by_name(lot.good, origin.goods, settings.goods);
  if (phase == Phase::docked) arrival.match_by_name(berth, origin.sites, settings.sites);
  enlisted = false;
  // They speak of another world's ships and sites.
  orders = {};
  if (laid_up && (!is_at_anchorage() || arrival.holder() != Id::none)) {
    laid_up = false;
    body.solid = phase == Phase::flying;
  }
  if (!arrival.is_root() || (arrival.holder() == Id::none && phase != Phase::carried)) return;
  body.solid = arrival.holder() == Id::none;
  phase = body.solid ? Phase::flying : Phase::carried;
  if (!body.solid) arrival.send_far(arrival.holder(), Weighed{tonnes()});
}

void Ship::describe(Describe<Ship>& ship) {
  ship.name("ship");
  ship.field("body", &Ship::body);
  ship.field("controls", &Ship::controls);
  ship.field("controls_left", &Ship::controls_left);
  ship.field("reload", &Ship::reload);
  ship.field("evading", &Ship::evading);
  ship.field("health", &Ship::health).range(0, 1'000'000);
  ship.field("target", &Ship::target);
  ship.field("beam", &Ship::beam);
  ship.field("hull", &Ship::hull).range(0, most_hulls - 1);
  ship.field("phase", &Ship::phase).choices({"flying", "cruising", "docked", "carried"});
  ship.field("berth", &Ship::berth).range(0, most_sites - 1);
  ship.field("waypoint", &Ship::waypoint);
  ship.field("hauling", &Ship::hauling);
  ship.field("enlisted", &Ship::enlisted);
  ship.field("orders", &Ship::orders);
  ship.field("cruise", &Ship::cruise);
  ship.field("stowed", &Ship::stowed);
  ship.field("cargo", &Ship::cargo);
  ship.field("laid_up", &Ship::laid_up);
  ship.field("unattended", &Ship::unattended);
}

Ship Ship::fresh(const Settings& settings, uint8_t hull) {
  const Hull& type = settings.hulls[hull];
  return {
      .body = {.radius = static_cast<int32_t>(metres(type.radius)), .mass = static_cast<uint32_t>(type.tonnes) * 1000},
      .hull = hull,
      .health = type.health};
}

Ship Ship::docked_at(const Settings& settings, uint8_t hull, uint8_t site, Tick tick) {
  Ship ship = fresh(settings, hull);
  ship.dock(site);
  ship.body.at = celestial_at(settings.celestials, settings.sites[site].celestial, tick);
  return ship;
}

Ship Ship::arriving_at(const Settings& settings, uint8_t hull, const Spot& spot, Tick tick) {
  Ship ship = fresh(settings, hull);
  ship.phase = Phase::cruising;
  ship.cruise = {spot, spot, 1, 1};
  ship.body.solid = false;
  ship.body.at = celestial_at(settings.celestials, spot.frame, tick) + spot.offset;
  ship.body.facing = facing_along(direction_of(-spot.offset));
  return ship;
}

int32_t Ship::load() const {
  int32_t total = stowed;
  for (const Lot& lot : cargo) total += lot.amount;
  return total;
}

int32_t Ship::carried(uint8_t good) const {
  const auto* lot = std::ranges::find(cargo, good, &Lot::good);
  return lot == cargo.end() ? 0 : lot->amount;
}

std::string_view Ship::bar_to_docking(const Settings& settings, const Sky& sky) const {
  const uint8_t site = settings.site_in(body.frame);
  if (phase != Phase::flying) return phase == Phase::cruising ? "you are in cruise" : "you are docked already";
  if (site == no_site || !settings.sites[site].station) return "there is no station here";
  const RestFrame& station = sky.frame(body.frame);
  if (!within(body.at, station.at, station_radius + metres(settings.rules.dock_range)))
    return "the station is too far away";
  return within(body.velocity, station.velocity, metres_a_second(settings.rules.dock_speed))
             ? ""
             : "you are going too fast to dock";
}

Look Ship::look(const Settings& settings) const {
  static constexpr std::array<std::string_view, 2> details = {"cargo", "docked"};
  if (hull >= settings.hulls.size()) return {};
  const Hull& type = settings.hulls[hull];
  return {.kind = type.name,
          .activity = duty_names[static_cast<size_t>(orders.duty)],
          .health = health,
          .most_health = type.health,
          .striking = beam,
          .veiled = phase != Phase::flying || laid_up,
          .detail_names = details,
          .details = {load(), phase == Phase::docked ? 1 : 0}};
}

void Ship::step(Turn& turn) { ShipTurn(*this, turn).run(); }

void Ship::removed(Turn& turn) const {
  turn.send_far(service_id<Company>(turn.self().owner), Wrecked{hull, orders});
  report_weight(turn, {.from = turn.holder()}, tonnes());
}

void ShipTurn::run() {
  if (!std::exchange(ship_.enlisted, true)) turn_.send_far(service_id<Company>(owner()), Enlist{});
  if (ship_.laid_up) return be_laid_up();
  if (ship_.phase == Phase::flying) collide();
  read_mail();
  if (ship_.phase == Phase::carried) return be_carried();
  if (ship_.phase == Phase::flying && (ship_.health == 0 || sky_.is_underground(body_))) return perish();
  if (ship_.reload != 0) --ship_.reload;
  if (ship_.phase == Phase::docked && every(ticks_per_second))
    ship_.health = std::min(ship_.health + hull_.health / seconds_to_repair + 1, hull_.health);
  ship_.beam = false;
  // On the turn that it is launched it is still in the hold, and can see nothing.
  if (ship_.phase != Phase::cruising && turn_.holder() == Id::none) follow_orders();
  if (ship_.phase == Phase::flying) act_by_hand();
  lay_up_if_unattended();
  if (!ship_.laid_up) ship_.move(sky_, settings_, effort_);
}

void ShipTurn::read_mail() {
  for (const Mail& mail : turn_.inbox()) read(mail);
  for (const Stored& lot : overflow_) turn_.send_far(service_id<Company>(owner()), lot);
}

void ShipTurn::collide() {
  const int64_t bump = rebound(body_, turn_.contacts(), elasticity);
  if (bump > harmless_bump)
    ship_.health -= static_cast<int32_t>(std::min<int64_t>((bump - harmless_bump) / bump_per_damage, ship_.health));
}

void ShipTurn::read(const Mail& mail) {
  if (const auto* hit = mail.as<Hit>()) {
    suffer(*hit);
    if (ship_.health == 0 && cause_ == nullptr) cause_ = &mail;
  } else if (const auto* steer = mail.as<Steer>()) {
    ship_.take_controls(*steer);
    if (ship_.phase == Phase::carried) turn_.send_far(service_id<Company>(owner()), Berthed{turn_.holder()});
  } else if (const auto* orders = mail.as<Orders>()) {
    ship_.orders = *orders;
    ship_.hauling = false;
    if (orders->duty == Duty::attack || orders->duty == Duty::approach) ship_.target = orders->subject;
  } else if (const auto* aim = mail.as<Aim>()) {
    ship_.target = aim->target;
  } else if (const auto* delivered = mail.as<Delivered>()) {
    stow(*delivered);
  } else if (const auto* sale = mail.as<Offload>()) {
    offload(*sale);
  } else if (const auto* thrown = mail.as<Jettison>()) {
    jettison({thrown->good, thrown->amount});
  } else if (const auto* moved = mail.as<Moved>()) {
    be_moved(*moved);
  } else if (const auto* weighed = mail.as<Weighed>()) {
    ship_.stowed += weighed->tonnes;
  } else if (const auto* barred = mail.as<Barred>()) {
    turn_.send_far(
        service_id<Company>(owner()),
        Denied{barred->reason == Barred::Reason::full ? "there is no room in the hold" : "it is no longer there"});
  } else if (const auto* returned = mail.as<Undeliverable>()) {
    if (returned->to == ship_.orders.subject) finish();
  } else if (const auto* berthed = mail.as<Berthed>()) {
    if (mail.sender == ship_.orders.subject) ship_.orders.subject = berthed->carrier;
    if (ship_.orders.subject == turn_.self().id) finish();
  } else if (mail.as<Hail>() != nullptr && ship_.phase == Phase::carried) {
    turn_.send_far(mail.sender, Berthed{turn_.holder()});
  } else if (mail.as<Hail>() != nullptr) {
    turn_.send_far(mail.sender, Sighted{ship_.phase == Phase::cruising ? ship_.cruise.to : Spot::of(body_, sky_)});
  } else if (const auto* sighted = mail.as<Sighted>(); sighted != nullptr && mail.sender == ship_.orders.subject) {
    ship_.orders.goal = sighted->spot;
  }
}

void ShipTurn::suffer(const Hit& hit) {
  if (ship_.health == 0 || ship_.phase != Phase::flying) return;
  ship_.health = std::clamp(ship_.health - hit.damage, 0, hull_.health);
  if (ship_.health == 0) killer_ = hit.owner;
  // Whoever shoots at a guard is its enemy, whatever their flag; but a stray shot from a friend in a fight is not.
  const bool guarding =
      ship_.orders.duty == Duty::defend || ship_.orders.duty == Duty::patrol || ship_.orders.duty == Duty::escort;
  const bool both_factions = owner() <= settings_.factions.size() && hit.owner <= settings_.factions.size();
  if (guarding && ship_.target == Id::none && !both_factions) ship_.target = hit.ship;
}

void ShipTurn::stow(const Delivered& lot) {
  const int32_t taken = std::clamp(hull_.hold - ship_.load(), 0, lot.amount);
  auto* held = std::ranges::find(ship_.cargo, lot.good, &Lot::good);
  if (held != ship_.cargo.end()) {
    held->amount += taken;
  } else if (taken != 0) {
    ship_.cargo.push_back({lot.good, taken});
  }
  if (taken == lot.amount || lot.site == no_site) return;
  auto ashore = std::ranges::find_if(
      overflow_, [&](const Stored& other) { return other.good == lot.good && other.site == lot.site; });
  if (ashore == overflow_.end()) ashore = overflow_.insert(ashore, {{lot.good, 0}, lot.site});
  ashore->amount = std::min(ashore->amount + lot.amount - taken, most_tonnes);
}

void ShipTurn::offload(const Lot& lot) {
  auto* held = std::ranges::find(ship_.cargo, lot.good, &Lot::good);
  if (ship_.phase != Phase::docked || held == ship_.cargo.end()) return;
  const int32_t amount = std::min(lot.amount, held->amount);
  if (turn_.send_far(Exchange::id(), Sell{{lot.good, amount}, ship_.berth, owner()})) held->amount -= amount;
  ship_.cargo.erase_if([](const Lot& left) { return left.amount == 0; });
}

void ShipTurn::store_cargo() {
  ship_.cargo.erase_if(
      [&](const Lot& lot) { return turn_.send_far(service_id<Company>(owner()), Stored{lot, ship_.berth}); });
}

void ShipTurn::perish() {
  ship_.removed(turn_);
  if (settings_.is_pirate(owner()) && killer_ != 0)
    turn_.send_far(service_id<Company>(killer_), Bounty{ship_.hull, hull_.bounty});
  for (const Lot& lot : Bounded(ship_.cargo)) jettison(lot);
  fly(body_, sky_);
  if (cause_ != nullptr) turn_.because(*cause_);
  turn_.die();
}

void ShipTurn::act_by_hand() {
  const Long3 nose = forward(body_.facing);
  if (ship_.controls.fire && ship_.reload == 0 && hull_.damage != 0) {
    const Entity<Ship>* foe = turn_.find<Ship>(ship_.target);
    if (foe == nullptr || !shoot_at(foe->state.body)) shoot(nose);
  }
  if (!ship_.controls.mine || hull_.mining == 0 || ship_.beam) return;
  const int64_t range = metres(settings_.rules.beam_range);
  const auto* rock =
      turn_.nearest<Rock>(around(static_cast<int32_t>(range + largest_rock)), [&](const Entity<Rock>& other) {
        const Polar way = polar(other.state.body.at - body_.at);
        return way.length - other.state.body.radius <= range && along(way.direction, nose) > cosine_of_beam_arc;
      });
  if (rock != nullptr) dig(*rock);
}

Polar ShipTurn::lead_on(const RigidBody& foe) const {
  const Long3 gap = foe.at - body_.at;
  const Long3 drift = (foe.velocity - body_.velocity) >> velocity_shift;
  const int64_t bolt_step = metres_a_second(settings_.rules.bolt_speed) >> velocity_shift;
  const auto after = [&](int64_t way) {
    return gap + scaled(drift, (std::min(way, kilometres(16)) << unit_shift) / bolt_step);
  };
  return polar(after(length(after(length(gap)))));
}

bool ShipTurn::shoot_at(const RigidBody& foe) {
  const Polar lead = lead_on(foe);
  if (lead.length > metres(settings_.rules.gun_range) ||
      along(lead.direction, forward(body_.facing)) < cosine_of_gun_arc)
    return false;
  shoot(lead.direction);
  return true;
}

void ShipTurn::shoot(const Long3& direction) {
  const Rules& rules = settings_.rules;
  Bolt bolt = {.body = {.at = body_.at,
                        .velocity = body_.velocity,
                        .facing = facing_along(direction),
                        .radius = bolt_radius,
                        .solid = false},
               .ship = turn_.self().id,
               .damage = hull_.damage,
               .ticks_left = static_cast<uint16_t>(rules.gun_range * ticks_per_second / rules.bolt_speed + 4)};
  // It appears a tick from now, and takes its first step on the tick after that.
  fly(bolt.body, sky_);
  bolt.body.at += bolt.body.velocity >> velocity_shift;
  bolt.body.velocity += scaled(direction, metres_a_second(rules.bolt_speed));
  turn_.spawn(bolt, owner());
  ship_.reload = static_cast<uint8_t>(hull_.reload_ticks);
}

void ShipTurn::dig(const Entity<Rock>& rock) {
  const int32_t room = hull_.hold - ship_.load();
  ship_.beam = room > 0 && rock.state.ore > 0;
  if (ship_.beam && every(ticks_per_second)) turn_.send(rock, Dig{std::min(room, hull_.mining)});
}

}  // namespace drift
