#include "frontier/rules/economy/ledger_turn.h"

#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/items/item.h"
#include "frontier/rules/planning/planner.h"
#include "frontier/rules/units/spell.h"

namespace frontier {
namespace {

constexpr uint32_t ticks_to_replace = 20;
constexpr int32_t holy_land_tiles = 12;

// As it was before any spell, since much of a site's land is out of its holder's sight.
Land land_at(const Terrain& terrain, int32_t x, int32_t y) {
  const Ground ground = terrain.tile(x, y).ground();
  if (ground == Ground::ash || ground == Ground::flood || ground == Ground::mud)
    return terrain.originally_blocked(x, y) ? Land::forest : Land::open;
  if (ground == Ground::water || ground == Ground::ford || ground == Ground::ice) return Land::water;
  if (ground == Ground::forest) return Land::forest;
  if (ground == Ground::cliff || ground == Ground::rock) return Land::heights;
  return blocks(ground) ? Land::none : Land::open;
}

uint32_t powers_at(const Terrain& terrain, const Settings& settings, Point site) {
  std::array<int32_t, 5> tiles_of{};
  for (int32_t y = -holy_land_tiles; y <= holy_land_tiles; ++y) {
    for (int32_t x = -holy_land_tiles; x <= holy_land_tiles; ++x) {
      if (x * x + y * y > holy_land_tiles * holy_land_tiles) continue;
      ++tiles_of[static_cast<size_t>(land_at(terrain, tile_of(site.x) + x, tile_of(site.y) + y))];
    }
  }
  uint32_t powers = 0;
  for (size_t number = 0; number < settings.spells.size(); ++number) {
    const SpellBalance& spell = settings.spells[number];
    if (spell.land != Land::none && tiles_of[static_cast<size_t>(spell.land)] >= spell.land_tiles)
      powers |= 1U << number;
  }
  return powers;
}

}  // namespace

void Ledger::step(ServiceTurn& turn) { LedgerTurn(turn, *this).run(); }

void LedgerTurn::run() {
  const Realm before = ledger_.realm;
  for (const Mail& mail : turn_.inbox()) {
    turn_.because(mail);
    read(mail);
  }
  if (!same_value(type_of<Realm>(), &before, &ledger_.realm)) turn_.publish(ledger_.realm);
}

void LedgerTurn::read(const Mail& mail) {
  if (const auto* load = mail.as<Load>()) {
    ledger_.goods.add(load->resource, load->amount);
    ledger_.tally.gathered += load->amount;
  } else if (const auto* fell = mail.as<Fell>()) {
    on_unit_died(mail.sender, *fell);
  } else if (const auto* petition = mail.as<Petition>()) {
    if (!deny(ledger_.validate_petition(settings_, turn_.tick(), *petition))) grant(*petition);
  } else if (const auto* order = mail.as<Commission>()) {
    if (!deny(ledger_.validate_building(settings_, order->type))) commission(*order);
  } else if (const auto* stands = mail.as<Stands>()) {
    on_building_placed(mail.sender, *stands);
  } else if (const auto* razed = mail.as<Razed>()) {
    on_building_razed(mail.sender, *razed);
  } else if (const auto* seek = mail.as<SeekDepot>()) {
    point_to_depot(mail.sender, seek->from);
  } else if (const auto* change = mail.as<SiteChanged>()) {
    change_site(*change);
  } else if (const auto* envoy = mail.as<Envoy>()) {
    hear(player_of(mail.sender), envoy->word);
  } else if (const auto* arrival = mail.as<Settle>()) {
    receive(*arrival);
  } else if (const auto* terms = mail.as<Stewardship>()) {
    ledger_.steward = *terms;
    ledger_.realm.stewarded = terms->policy != Policy::none;
  } else if (mail.as<Attend>() != nullptr) {
    attend();
  } else if (mail.as<Resume>() != nullptr) {
    replace_fallen();
  } else if (const auto* unreachable = mail.as<Unreachable>()) {
    turn_.tell(*unreachable);
  } else if (const auto* offered = mail.as<Offered>()) {
    turn_.tell(*offered);
  } else if (const auto* chronicle = mail.as<Chronicle>()) {
    turn_.tell(*chronicle);
  } else if (const auto* due = mail.as<Due>()) {
    if (due->what == Due::What::job) finish_job(due->building);
    if (due->what == Due::What::absence) check_absence();
    if (due->what == Due::What::shield && turn_.tick() >= ledger_.shield_until) ledger_.realm.shielded = false;
  }
}

bool LedgerTurn::deny(const std::string& objection) {
  if (!objection.empty()) turn_.tell(Denied{objection});
  return !objection.empty();
}

void LedgerTurn::grant(const Petition& petition) {
  Holding* building = holding(petition.building);
  switch (petition.act) {
    case Petition::Act::enqueue:
      return enqueue(*building, petition.job);
    case Petition::Act::cancel:
      return cancel(*building, petition.number);
    case Petition::Act::rally:
      building->rallies = true;
      building->rally = petition.at;
      building->rally_deposit = petition.deposit;
      building->rally_resource = resources[petition.number % resources.size()];
      return;
    case Petition::Act::pull_down:
      return turn_.send_far({building->id}, PullDown{});
    case Petition::Act::invoke:
      return invoke(static_cast<uint8_t>(petition.number), petition.at);
    case Petition::Act::ally:
      return offer_alliance(petition.number);
    case Petition::Act::break_with:
      end_alliance(petition.number);
      return send(petition.number, Envoy::Word::end);
    case Petition::Act::invite:
      ledger_.invitation = petition.number;
      return;
    case Petition::Act::drop_shield:
      ledger_.realm.shielded = false;
      return;
    case Petition::Act::resign:
      return lose();
    case Petition::Act::raid:
      return raid(petition.number, petition.at);
  }
}

void LedgerTurn::direct(Directive directive) {
  turn_.send_far({service_id<Planner>(turn_.player())}, std::move(directive));
}

Id LedgerTurn::spawn_unit(const Unit& unit, int32_t supply) {
  const Id id = turn_.spawn(unit, unit.goal, turn_.player());
  if (ledger_.units.size() < most_supplied_units) ledger_.units.push_back({id, supply});
  return id;
}

void LedgerTurn::on_unit_died(Id unit, const Fell& fell) {
  ++ledger_.tally.units_lost;
  credit_killers({fell.by, fell.also_by});
  if (settings_.is_workload() && !ledger_.settled) {
    if (ledger_.fallen.empty()) turn_.remind(ticks_to_replace, Resume{});
    ledger_.fallen.push_back(fell);
    if (ledger_.fallen.size() == most_fallen) replace_fallen();
    return;
  }
  if (fell.unlisted) return;
  int32_t freed = settings_.types[fell.type].supply;
  if (const auto listed = std::ranges::find(ledger_.units, unit, &SuppliedUnit::id); listed != ledger_.units.end()) {
    freed = listed->supply;
    ledger_.units.erase(listed);
  }
  ledger_.supply = std::max(ledger_.supply - freed, 0);
  if (is_hero(fell.type)) roll_of(fell.type) = {fell.type, fell.experience, false};
}

void LedgerTurn::credit_killers(const Killers& killers) {
  for (const Player other : killers.others) send(other, Envoy::Word::trophy);
  if (killers.nearest == 0) return;
  remember(ledger_.raiders, killers.nearest);
  send(killers.nearest, Envoy::Word::trophy);
}

void LedgerTurn::replace_fallen() {
  const Player player = turn_.player();
  const bool has_home = player <= settings_.homes.size();
  Random random = turn_.random(ledger_.fallen.size());
  const int32_t spread = tiles(3) + static_cast<int32_t>(floor_sqrt(ledger_.fallen.size())) * steps_per_tile / 2;
  Navigator& navigator = turn_.navigator().with_overlay({});
  for (const Fell& fell : ledger_.fallen) {
    const int32_t size = settings_.types[fell.type].size;
    const Point near = navigator.nearest_fit(has_home ? settings_.homes[player - 1] : fell.at, size, chunk_tiles)
                           .value_or(settings_.centre);
    const int32_t x = tile_of(near.x + random.between(-spread, spread));
    Point spot = tile_centre(x, tile_of(near.y + random.between(-spread, spread)));
    if (!navigator.clear_line(near, spot, size)) spot = near;
    Unit unit = Unit::fresh(settings_, fell.type, fell.squad, spot);
    if (!has_home) {
      // An army on the march has no home, so a replacement sets out after its squad.
      unit.order = Order::move;
      unit.goal = fell.goal;
    }
    turn_.spawn(unit, spot, player);
  }
  ledger_.fallen.clear();
}

void LedgerTurn::change_site(const SiteChanged& change) {
  std::erase_if(ledger_.sites, [&](const HeldSite& site) { return site.at == change.at; });
  if (change.held && ledger_.sites.size() < most_sites_held) {
    ledger_.sites.push_back({change.at, turn_.tick(), powers_at(turn_.terrain(), settings_, change.at)});
  }
  turn_.tell(change);
}

void LedgerTurn::invoke(uint8_t spell, Point at) {
  if (ledger_.powers_ready_at.size() <= spell) ledger_.powers_ready_at.resize(spell + size_t{1});
  ledger_.powers_ready_at[spell] = turn_.tick() + static_cast<Tick>(settings_.spells[spell].cooldown);
  turn_.spawn(Spell::fresh(settings_, spell, at), at, turn_.player());
}

}  // namespace frontier
