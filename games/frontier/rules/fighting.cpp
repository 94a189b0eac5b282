// Choosing a foe, closing on it and striking it.
#include "frontier/rules/unit_turn.h"

namespace frontier {
namespace {

// How far a guard chases from its post.
constexpr int32_t leash = tiles(10);
constexpr uint64_t ticks_between_looks = 4;

}  // namespace

bool UnitTurn::looks_for_trouble() const {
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

void UnitTurn::take_on(Id foe) {
  unit_.foe = foe;
  unit_.think_in = 0;
  if (unit_.order != Order::none) return;
  unit_.order = Order::guard;
  unit_.set_place({});
  walk_straight_to(at_);
}

const Entity<Unit>* UnitTurn::choose_foe() {
  if (unit_.order == Order::attack) {
    const auto* target = turn_.find<Unit>(unit_.subject);
    // A foe that was within reach and no longer is has died, or is far enough off to have escaped.
    if (target == nullptr && unit_.engaged) finish_order();
    return target;
  }
  const Entity<Unit>* foe = unit_.foe == Id::none ? nullptr : turn_.find<Unit>(unit_.foe);
  const bool lost_one = foe == nullptr && unit_.foe != Id::none;
  const bool tethered = unit_.order != Order::attack_move;
  if (foe != nullptr && tethered && !within(at_, unit_.goal, unit_.order == Order::guard ? leash : reach - tiles(1)))
    return nullptr;
  if (foe != nullptr && unit_.engaged) return foe;

  // Siblings look on the same tick, which keeps the branch predictable.
  const bool due = (turn_.tick() + (raw(turn_.self().id) >> 6U)) % ticks_between_looks == 0;
  if (type_.alertness == 0 || !(due || lost_one || turn_.self().idle) || (foe == nullptr && !looks_for_trouble()))
    return foe;
  const auto* nearest = turn_.nearest<Unit>(around(type_.alertness).of_strangers(), [](const auto&) { return true; });
  return nearest != nullptr ? nearest : foe;
}

bool UnitTurn::fight() {
  const Entity<Unit>* foe = choose_foe();
  if (foe == nullptr || !close_on(*foe)) {
    if (unit_.foe != Id::none) halt();
    unit_.foe = Id::none;
    unit_.engaged = false;
    return false;
  }
  if (unit_.foe != foe->id && unit_.order == Order::none) {
    const Point heading = unit_.heading();
    take_on(foe->id);
    unit_.set_heading(heading);
  }
  unit_.foe = foe->id;
  if (unit_.engaged && unit_.reload == 0) {
    unit_.reload = static_cast<uint8_t>(type_.reload);
    turn_.send(*foe, Strike{static_cast<uint16_t>(type_.damage)});
  }
  return true;
}

// False when the foe is neither in range nor to be reached in a straight line.
bool UnitTurn::close_on(const Entity<Unit>& foe) {
  unit_.engaged = within(at_, foe.at, type_.range + type_.radius + settings_.types[foe.state.type].radius);
  if (unit_.engaged) {
    halt();
    return true;
  }
  const bool checked_lately = unit_.foe == foe.id && unit_.think_in > 0;
  // The line is for the smallest footprint: a foe may stand where this unit could not.
  if (!checked_lately && !turn_.ground().clear_line(at_, foe.at, footprint_half(1))) return false;
  if (!checked_lately) unit_.think_in = think_ticks / 2;
  unit_.set_heading(at_most(foe.at - at_, type_.speed));
  if (unit_.order == Order::attack) {
    // Should it lose sight of the target, this is where it goes.
    unit_.way.clear();
    unit_.goal = foe.at;
  }
  return true;
}

}  // namespace frontier
