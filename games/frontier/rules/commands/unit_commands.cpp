#include "frontier/rules/commands/unit_commands.h"

#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/items/cave.h"
#include "frontier/rules/planning/formation.h"
#include "frontier/rules/planning/planner.h"
#include "frontier/rules/units/unit.h"

namespace frontier {
namespace {

// A shielded realm could otherwise wall in a neighbour who cannot answer.
constexpr int32_t shielded_building_distance = tiles(8);

static_assert(most_units_per_order == most_entities_per_command);

template <class AnyCommand>
void describe_command(Describe<AnyCommand>& command, std::string_view name) {
  command.name(name);
  command.field("units", &Command::units).at_most(most_entities_per_command).required();
  command.field("queue", &Command::queue);
}

std::vector<const Entity<Unit>*> in_the_open(Referee& referee, const std::vector<Id>& ids) {
  std::vector<const Entity<Unit>*> units = referee.own<Unit>(ids);
  std::erase_if(units, [](const Head* unit) { return unit->held(); });
  if (units.empty()) referee.refuse("those units must leave their building first");
  return units;
}

// Those on another map than the goal's are left out.
void keep_to_one_map(Referee& referee, Directive& directive) {
  const Atlas& atlas = referee.survey().atlas();
  if (atlas.charts.empty() || directive.order == Order::none) return;
  const Chart* map = atlas.at(directive.goal);
  std::erase_if(directive.members, [&](const Member& member) { return atlas.at(member.at) != map; });
  if (directive.members.empty()) referee.refuse("those units are on another map");
}

// A unit cannot be its own target or leader, so the subject is left out of the members.
Directive directive_for(Referee& referee, const Command& command, Order order, Id subject = Id::none) {
  const auto& settings = referee.survey().settings<Settings>();
  const bool work = order == Order::gather || order == Order::build;
  Directive directive = {.order = order, .subject = subject, .queued = command.queue};
  for (const Entity<Unit>* unit : in_the_open(referee, command.units)) {
    const UnitType& type = settings.types[unit->state.type];
    if (unit->id != subject && (!work || type.role == Role::worker)) directive.enlist(unit->id, unit->at, type);
  }
  if (directive.members.empty())
    referee.refuse(work ? "only workers can do that" : "a unit cannot be sent after itself");
  return directive;
}

void aim_at(Directive& directive, const Plot& plot) {
  if (directive.members.empty()) return;
  directive.goal = plot.doorstep(centre_of(directive.members), directive.size);
  directive.to_a_site = true;
  if (is_errand(directive.order)) directive.site = plot.centre;
}

void post(Referee& referee, Directive directive) {
  keep_to_one_map(referee, directive);
  referee.post(service_id<Planner>(referee.player()), std::move(directive));
}

Directive directive_to(Referee& referee, const Command& command, Order order, Point to) {
  Directive directive = directive_for(referee, command, order);
  referee.on_map("to", to);
  directive.goal = to;
  return directive;
}

// Null, after a refusal, unless it is of this kind and in sight.
template <class State>
const Entity<State>* seen(Referee& referee, Id id, const char* otherwise) {
  if (referee.seen(id).head == nullptr) return nullptr;
  const auto* entity = referee.survey().find<State>(id);
  if (entity != nullptr && !entity->held()) return entity;
  referee.refuse(entity == nullptr ? otherwise : "that is inside something else");
  return nullptr;
}

void send_after(Referee& referee, const Command& command, Order order, Id leader, Point beside = {}) {
  Directive directive = directive_for(referee, command, order, leader);
  const auto* unit = seen<Unit>(referee, leader, "only a unit can be followed");
  if (unit == nullptr) return;
  directive.goal = unit->at;
  directive.beside = beside;
  post(referee, std::move(directive));
}

bool sees_all_of(const Survey& survey, Player player, const Plot& plot) {
  const std::vector<Player> party = survey.sharing_sight_with(player);
  std::vector<Found> eyes = survey.in_circle(plot.centre, sight + tiles(plot.width));
  std::erase_if(eyes, [&](Found found) { return std::ranges::count(party, found.head->owner) == 0; });
  const TileRect area = plot.area();
  for (int32_t y = area.y; y < area.y + area.height; ++y) {
    for (int32_t x = area.x; x < area.x + area.width; ++x) {
      if (std::ranges::none_of(eyes, [&](Found eye) { return within(eye.head->at, tile_centre(x, y), sight); }))
        return false;
    }
  }
  return true;
}

}  // namespace

void Move::check(Referee& referee) const { post(referee, directive_to(referee, *this, Order::move, to)); }

void Move::describe(Describe<Move>& move) {
  describe_command(move, "move");
  move.field("to", &Move::to).required();
}

void AttackMove::check(Referee& referee) const { post(referee, directive_to(referee, *this, Order::attack_move, to)); }

void AttackMove::describe(Describe<AttackMove>& move) {
  describe_command(move, "attack_move");
  move.field("to", &AttackMove::to).required();
}

void Patrol::check(Referee& referee) const {
  Directive directive = directive_to(referee, *this, Order::attack_move, to);
  keep_to_one_map(referee, directive);
  if (referee.refused()) return;
  directive.patrol = true;
  directive.back = centre_of(directive.members);
  post(referee, std::move(directive));
}

void Patrol::describe(Describe<Patrol>& patrol) {
  describe_command(patrol, "patrol");
  patrol.field("to", &Patrol::to).required();
}

void Attack::check(Referee& referee) const {
  const Survey& survey = referee.survey();
  Directive directive = directive_for(referee, *this, Order::attack, target);
  const auto* building = survey.find<Building>(target);
  const Head* enemy =
      building != nullptr ? referee.seen(target).head : seen<Unit>(referee, target, "that cannot be attacked");
  if (enemy == nullptr) return;
  const auto& realm = survey.record<Realm>(referee.player());
  if (enemy->owner == referee.player()) referee.refuse("you cannot attack your own unit");
  if (includes(realm.allies, enemy->owner)) referee.refuse("you cannot attack an ally");
  if (survey.record<Realm>(enemy->owner).shielded) referee.refuse("that realm is shielded");
  if (realm.shielded) referee.post(service_id<Ledger>(referee.player()), Petition{.act = Petition::Act::drop_shield});
  directive.goal = enemy->at;
  if (building != nullptr) aim_at(directive, plot_of(*building));
  post(referee, std::move(directive));
}

void Attack::describe(Describe<Attack>& attack) {
  describe_command(attack, "attack");
  attack.field("target", &Attack::target).required();
}

void Follow::check(Referee& referee) const { send_after(referee, *this, Order::follow, leader); }

void Follow::describe(Describe<Follow>& follow) {
  describe_command(follow, "follow");
  follow.field("leader", &Follow::leader).required();
}

void Escort::check(Referee& referee) const {
  if (!within(offset, {}, farthest_escort))
    referee.refuse("offset is longer than " + std::to_string(tile_of(farthest_escort)) + " tiles");
  send_after(referee, *this, Order::escort, leader, offset);
}

void Escort::describe(Describe<Escort>& escort) {
  describe_command(escort, "escort");
  escort.field("leader", &Escort::leader).required();
  escort.field("offset", &Escort::offset).offset().required();
}

void Gather::check(Referee& referee) const {
  Directive directive = directive_for(referee, *this, Order::gather, target);
  const auto* deposit = seen<Deposit>(referee, target, "there is nothing to gather there");
  if (deposit == nullptr) return;
  aim_at(directive, {deposit->at, deposit_width});
  directive.which = static_cast<uint8_t>(referee.survey().settings<Settings>().deposits[deposit->state.type].resource);
  post(referee, std::move(directive));
}

void Gather::describe(Describe<Gather>& gather) {
  describe_command(gather, "gather");
  gather.field("target", &Gather::target).required();
}

std::string validate_plot(const Survey& survey, Player player, const Plot& plot) {
  if (!sees_all_of(survey, player, plot)) return "you cannot see there";
  if (survey.atlas().at(plot.centre) != nullptr) return "nothing can be built in a cave";
  if (!is_open(survey.world().terrain(), plot)) return "the ground there is not clear";
  const auto& realm = survey.record<Realm>(player);
  for (const Found found : survey.in_circle(plot.centre, shielded_building_distance)) {
    const Head& other = *found.head;
    if (survey.find<HolySite>(other.id) != nullptr && plot.overlaps(Plot{other.at, holy_site_width}.grown(1)) &&
        survey.sees(player, found))
      return "nothing may be built on a holy site";
    const bool foreign = other.owner != player && !includes(realm.allies, other.owner);
    if (realm.shielded && foreign && survey.find<Building>(other.id) != nullptr && survey.sees(player, found))
      return "you cannot build beside another realm while you are shielded";
  }
  return {};
}

void Build::check(Referee& referee) const {
  const Survey& survey = referee.survey();
  const auto& settings = survey.settings<Settings>();
  Directive builders = directive_for(referee, *this, Order::build);
  const std::optional<uint8_t> type = number_named(settings.buildings, kind);
  if (!type) return referee.refuse("there is no building named \"" + kind + "\"");
  const auto* ledger = survey.service<Ledger>(referee.player());
  if (ledger == nullptr) return referee.refuse("you have no realm");
  if (!referee.on_map("at", at)) return;
  const Plot plot = Plot::near(at, settings.buildings[*type].width);
  for (const std::string& objection :
       {ledger->validate_building(settings, *type), validate_plot(survey, referee.player(), plot)}) {
    if (!objection.empty()) referee.refuse(objection);
  }
  aim_at(builders, plot);
  keep_to_one_map(referee, builders);
  referee.post(service_id<Ledger>(referee.player()), Commission{*type, plot.centre, std::move(builders)});
}

void Build::describe(Describe<Build>& build) {
  describe_command(build, "build");
  build.field("kind", &Build::kind).at_most(longest_name).required();
  build.field("at", &Build::at).required();
}

void Repair::check(Referee& referee) const {
  Directive directive = directive_for(referee, *this, Order::build, target);
  const auto* building = seen<Building>(referee, target, "only a building can be repaired");
  if (building == nullptr) return;
  if (building->owner != referee.player() &&
      !includes(referee.survey().record<Realm>(referee.player()).allies, building->owner))
    referee.refuse("that building is neither yours nor an ally's");
  aim_at(directive, plot_of(*building));
  post(referee, std::move(directive));
}

void Repair::describe(Describe<Repair>& repair) {
  describe_command(repair, "repair");
  repair.field("target", &Repair::target).required();
}

void Cast::check(Referee& referee) const {
  const auto& settings = referee.survey().settings<Settings>();
  const std::optional<uint8_t> number = number_named(settings.spells, ability);
  if (!number) return referee.refuse("there is no ability named \"" + ability + "\"");
  if (!referee.on_map("at", at)) return;
  const SpellBalance& spell = settings.spells[*number];
  std::string objection = "none of those units has " + ability;
  for (const Entity<Unit>* unit : in_the_open(referee, units)) {
    const UnitType& type = settings.types[unit->state.type];
    if (type.role != Role::hero || std::ranges::count(type.abilities, ability) == 0) continue;
    if (settings.level_at(unit->state.heroics.experience) < spell.level) {
      objection = ability + " needs level " + std::to_string(spell.level);
    } else if (unit->state.heroics.mana < spell.mana && !queue) {
      objection = "not enough mana: " + ability + " takes " + std::to_string(spell.mana);
    } else {
      Directive directive = {.order = Order::cast,
                             .goal = spell.range == 0 ? unit->at : at,
                             .queued = queue,
                             .site = at,
                             .which = *number,
                             .to_a_site = true};
      directive.enlist(unit->id, unit->at, type);
      return post(referee, std::move(directive));
    }
  }
  referee.refuse(objection);
}

void Cast::describe(Describe<Cast>& cast) {
  describe_command(cast, "cast");
  cast.field("ability", &Cast::ability).at_most(longest_name).required();
  cast.field("at", &Cast::at).required();
}

void Take::check(Referee& referee) const {
  const auto& settings = referee.survey().settings<Settings>();
  Directive directive = {.order = Order::take, .subject = target, .queued = queue};
  for (const Entity<Unit>* unit : in_the_open(referee, units)) {
    const UnitType& type = settings.types[unit->state.type];
    if (type.role == Role::hero && directive.members.empty()) directive.enlist(unit->id, unit->at, type);
  }
  if (directive.members.empty()) referee.refuse("only a hero can carry items");
  const auto* item = seen<Item>(referee, target, "only an item can be taken");
  if (item == nullptr) return;
  aim_at(directive, {item->at});
  directive.goal = item->at;
  post(referee, std::move(directive));
}

void Take::describe(Describe<Take>& take) {
  describe_command(take, "take");
  take.field("target", &Take::target).required();
}

void Enter::check(Referee& referee) const {
  Directive directive = directive_for(referee, *this, Order::enter, target);
  const Found found = referee.seen(target);
  if (found.head == nullptr) return;
  if (const auto* building = referee.survey().find<Building>(target)) {
    if (building->owner != referee.player()) referee.refuse("that building is not yours");
    if (referee.survey().stowage(found).room == 0) referee.refuse("a wall or an unfinished building shelters nobody");
    aim_at(directive, plot_of(*building));
  } else if (const auto* cave = seen<Cave>(referee, target, "only a building or a cave can be entered")) {
    aim_at(directive, {cave->at, cave_width});
  }
  post(referee, std::move(directive));
}

void Enter::describe(Describe<Enter>& enter) {
  describe_command(enter, "enter");
  enter.field("target", &Enter::target).required();
}

void Leave::check(Referee& referee) const {
  std::vector<const Entity<Unit>*> inside = referee.own<Unit>(units);
  std::erase_if(inside, [](const Head* unit) { return !unit->held(); });
  if (inside.empty()) referee.refuse("none of those units is in a building");
  for (const Head* unit : inside) referee.transfer({Passage::out(unit->id, referee.survey().holder_of(unit->id))});
}

void Leave::describe(Describe<Leave>& leave) {
  leave.name("leave");
  leave.field("units", &Leave::units).at_most(most_entities_per_command).required();
}

void Stop::check(Referee& referee) const { post(referee, directive_for(referee, *this, Order::none)); }

void Stop::describe(Describe<Stop>& stop) { describe_command(stop, "stop"); }

}  // namespace frontier
