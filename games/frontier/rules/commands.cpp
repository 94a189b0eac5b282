#include "frontier/rules/commands.h"

#include "frontier/rules/formation.h"
#include "frontier/rules/planner.h"
#include "frontier/rules/unit.h"

namespace frontier {
namespace {

static_assert(most_units_per_order == most_entities_per_command);

template <class AnyCommand>
void describe_command(Describe<AnyCommand>& command, std::string_view name) {
  command.name(name);
  command.field("units", &Command::units).at_most(most_entities_per_command).required();
  command.field("queue", &Command::queue);
}

// A unit cannot be its own target or leader, so the subject is left out of the members.
Directive directive_for(Referee& referee, const Command& command, Order order, Id subject = Id::none) {
  const auto& settings = referee.survey().settings<Settings>();
  Directive directive = {.order = order,
                         .members = {},
                         .goal = {},
                         .subject = subject,
                         .beside = {},
                         .queued = command.queue,
                         .back = {},
                         .pace = 127};
  for (const Entity<Unit>* unit : referee.own<Unit>(command.units)) {
    if (unit->id == subject) continue;
    const UnitType& type = settings.types[unit->state.type];
    directive.members.push_back({unit->id, unit->at});
    directive.size = std::max(directive.size, static_cast<uint8_t>(type.size));
    directive.radius = std::max(directive.radius, static_cast<uint16_t>(type.radius));
    directive.pace = std::min(directive.pace, static_cast<uint8_t>(type.speed));
  }
  if (directive.members.empty()) referee.refuse("a unit cannot be sent after itself");
  return directive;
}

void post(Referee& referee, Directive directive) {
  referee.post(service_id<Planner>(referee.player()), std::move(directive));
}

Directive directive_to(Referee& referee, const Command& command, Order order, Point to) {
  Directive directive = directive_for(referee, command, order);
  referee.on_map("to", to);
  directive.goal = to;
  return directive;
}

void send_after(Referee& referee, const Command& command, Order order, Id subject, Point beside = {}) {
  Directive directive = directive_for(referee, command, order, subject);
  const Found found = referee.seen(subject);
  if (found.head == nullptr) return;
  if (order == Order::attack && found.head->owner == referee.player())
    referee.refuse("you cannot attack your own unit");
  directive.goal = found.head->at;
  directive.beside = beside;
  post(referee, std::move(directive));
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
  if (referee.refused()) return;
  directive.patrol = true;
  directive.back = centre_of(directive.members);
  post(referee, std::move(directive));
}

void Patrol::describe(Describe<Patrol>& patrol) {
  describe_command(patrol, "patrol");
  patrol.field("to", &Patrol::to).required();
}

void Attack::check(Referee& referee) const { send_after(referee, *this, Order::attack, target); }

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

void Stop::check(Referee& referee) const { post(referee, directive_for(referee, *this, Order::none)); }

void Stop::describe(Describe<Stop>& stop) { describe_command(stop, "stop"); }

}  // namespace frontier
