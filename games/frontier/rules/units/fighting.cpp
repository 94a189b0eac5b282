// Choosing a foe, closing on it and striking it.
#include "frontier/rules/economy/building.h"
#include "frontier/rules/units/combat.h"
#include "frontier/rules/units/spell.h"
#include "frontier/rules/units/unit_turn.h"

namespace frontier {
namespace {

// How far a guard chases from its post.
constexpr int32_t leash = tiles(10);
constexpr uint64_t ticks_between_looks = 4;

bool is_worth_attacking(const View& view, const Entity<Building>& building, bool walls_too) {
  return is_hostile(view, building) &&
         (walls_too || !view.settings<Settings>().buildings[building.state.type].is_wall());
}

}  // namespace

bool has_target_nearby(View& view, const UnitType& type) {
  if (type.alertness == 0) return false;
  const Area near = around(type.alertness).of_strangers();
  return view.any<Unit>(near, [&](const Entity<Unit>& other) {
    return can_target(view, other);
  }) || view.any<Building>(near, [&](const Entity<Building>& other) { return is_worth_attacking(view, other, false); });
}

bool UnitTurn::attacks_on_sight() const {
  switch (unit_.order) {
    case Order::none:
    case Order::attack_move:
      return true;
    case Order::guard:
      return within(at_, unit_.goal, leash / 2);
    case Order::follow:
    case Order::escort:
      return !unit_.walking() && unit_.way.empty();
    default:
      return false;
  }
}

void UnitTurn::acquire_target(Id foe) {
  unit_.foe = foe;
  unit_.think_in = 0;
  if (unit_.order != Order::none) return;
  unit_.order = Order::guard;
  unit_.set_place({});
  walk_straight_to(at_);
}

UnitTurn::Foe UnitTurn::foe_from(const Entity<Unit>* unit) const {
  if (unit == nullptr) return {};
  const UnitType& type = settings_.types[unit->state.type];
  return {unit, unit->at, type.radius, type.role};
}

UnitTurn::Foe UnitTurn::foe_from(const Entity<Building>* building) const {
  if (building == nullptr) return {};
  return {building, plot_of(*building).doorstep(at_, 1), -footprint_half(1) / 2, Role::building};
}

UnitTurn::Foe UnitTurn::find_foe(Id id) {
  if (const auto* unit = turn_.find<Unit>(id)) return can_target(turn_, *unit) ? foe_from(unit) : Foe{};
  const auto* building = turn_.find<Building>(id);
  return building != nullptr && is_hostile(turn_, *building) ? foe_from(building) : Foe{};
}

// Units before buildings, and walls last: only an army on its way somewhere bothers with those.
UnitTurn::Foe UnitTurn::look_for_foe() {
  const Area near = around(type_.alertness).of_strangers();
  const auto* unit = turn_.nearest<Unit>(near, [&](const Entity<Unit>& other) { return can_target(turn_, other); });
  const auto* building = turn_.best<Building>(near, [&](const Entity<Building>& other) -> std::optional<int64_t> {
    if (!is_worth_attacking(turn_, other, unit_.order == Order::attack_move) || !can_get_at(foe_from(&other)))
      return std::nullopt;
    // The one that it is at keeps its turn.
    const int64_t nearness = other.id == unit_.foe ? 0 : distance_squared(other.at, at_);
    return nearness + (settings_.buildings[other.state.type].is_wall() ? square(reach) : 0);
  });
  return building == nullptr || can_get_at(foe_from(unit)) ? foe_from(unit) : foe_from(building);
}

UnitTurn::Foe UnitTurn::choose_foe() {
  if (unit_.order == Order::attack) {
    const Foe target = find_foe(unit_.subject);
    // A foe that was within reach and no longer is has died, or is far enough off to have escaped.
    if (target.head == nullptr && unit_.engaged) finish_order();
    return target;
  }
  const Foe foe = unit_.foe == Id::none ? Foe{} : find_foe(unit_.foe);
  const bool has_one = foe.head != nullptr;
  const bool lost_one = !has_one && unit_.foe != Id::none;
  const bool tethered = unit_.order != Order::attack_move;
  if (has_one && tethered && !within(at_, unit_.goal, unit_.order == Order::guard ? leash : reach - tiles(1)))
    return {};
  if (has_one && unit_.engaged && foe.role != Role::building) return foe;

  // Siblings look on the same tick, which keeps the branch predictable.
  const bool due = (turn_.tick() + (raw(turn_.self().id) >> 6U)) % ticks_between_looks == 0;
  if (type_.alertness == 0 || !(due || lost_one || turn_.self().idle) || (!has_one && !attacks_on_sight())) return foe;
  const Foe nearest = look_for_foe();
  return nearest.head != nullptr ? nearest : foe;
}

bool UnitTurn::is_in_range(const Foe& foe) const {
  return within(at_, foe.nearest, type_.range + type_.radius + foe.radius);
}

// The line is for the smallest footprint: a foe may stand where this unit could not.
bool UnitTurn::can_get_at(const Foe& foe) const {
  return foe.head != nullptr && (is_in_range(foe) || ground().clear_line_to(foe.nearest, footprint_half(1)));
}

bool UnitTurn::fight() {
  const Foe foe = choose_foe();
  if (foe.head == nullptr || !close_on(foe)) {
    if (unit_.foe != Id::none) halt();
    unit_.foe = Id::none;
    unit_.engaged = false;
    return false;
  }
  if (unit_.foe != foe.head->id && unit_.order == Order::none) {
    const Point heading = unit_.heading();
    acquire_target(foe.head->id);
    unit_.set_heading(heading);
  }
  unit_.foe = foe.head->id;
  if (foe.role == Role::building && unit_.order == Order::attack_move) unit_.errand.tries = 1;
  if (unit_.engaged && unit_.reload == 0) attack(foe);
  return true;
}

void UnitTurn::attack(const Foe& foe) {
  unit_.reload = static_cast<uint8_t>(type_.reload);
  const int32_t edge = own_realm(turn_).attack + (unit_.wears(ItemType::sword) ? settings_.realm.sword_damage : 0);
  const int32_t damage = type_.damage == 0 ? 0 : type_.damage * unit_.might(settings_) / 100 + edge;
  const auto damage_to = [&](Role role) { return role == type_.beats ? damage + damage * type_.bonus / 100 : damage; };
  const std::optional<uint8_t> hurled =
      type_.hurls.empty() ? std::nullopt : number_named(settings_.spells, type_.hurls);
  if (!hurled) return strike(turn_, *foe.head, damage_to(foe.role), type_.shot_speed);
  Spell stone = Spell::fresh(settings_, *hurled, foe.head->at);
  stone.amount = static_cast<uint16_t>(std::min(damage, most_health));
  stone.amount_to_buildings = static_cast<uint16_t>(std::min(damage_to(Role::building), most_health));
  stone.launch(turn_);
}

// False when the foe is neither in range nor to be reached in a straight line.
bool UnitTurn::close_on(const Foe& foe) {
  unit_.engaged = is_in_range(foe);
  if (unit_.engaged) {
    halt();
    return true;
  }
  const bool checked_lately = unit_.foe == foe.head->id && unit_.think_in > 0;
  if (!checked_lately && !can_get_at(foe)) return false;
  if (!checked_lately) unit_.think_in = think_ticks / 2;
  unit_.set_heading(at_most(foe.nearest - at_, type_.speed));
  if (unit_.order == Order::attack) {
    // Should it lose sight of the target, this is where it goes.
    unit_.way.clear();
    unit_.goal = foe.nearest;
  }
  return true;
}

}  // namespace frontier
