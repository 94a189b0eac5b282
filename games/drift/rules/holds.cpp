// Crates in holds, and ships in carriers.
#include "drift/rules/company.h"
#include "drift/rules/crate.h"
#include "drift/rules/ship_turn.h"

namespace drift {
namespace {

constexpr int64_t grapple_range = metres(150);
// Past the largest hull's radius.
constexpr int64_t launch_distance = metres(320);

}  // namespace

Stowage Ship::stowage(const Settings& settings) const {
  const Hull& type = settings.hulls[hull];
  return {.room = static_cast<uint16_t>(std::max(type.hold - (load() - stowed), 0)),
          .bulk = static_cast<uint16_t>(std::min(tonnes(), int32_t{UINT16_MAX}))};
}

void ShipTurn::be_moved(const Moved& moved) {
  if (moved.what != turn_.self().id) return;
  report_weight(turn_, moved, ship_.tonnes());
  if (moved.to != Id::none) {
    ship_.phase = Phase::carried;
    body_.solid = false;
    finish();
    turn_.send_far(service_id<Company>(owner()), Berthed{moved.to});
    return;
  }
  ship_.phase = Phase::flying;
  body_.solid = true;
  body_.at += scaled(own_direction(), launch_distance + body_.radius);
  body_.facing = facing_along(own_direction());
}

void ShipTurn::be_carried() {
  ship_.health = hull_.health;
  const Duty duty = ship_.orders.duty;
  const bool stays =
      duty == Duty::hold || duty == Duty::manual || (duty == Duty::dock && ship_.orders.subject == turn_.holder());
  if (!stays && turn_.holder() != Id::none) turn_.transfer({Passage::out(turn_.self().id, turn_.holder())});
  turn_.sleep();
}

void ShipTurn::jettison(const Lot& lot) {
  auto* held = std::ranges::find(ship_.cargo, lot.good, &Lot::good);
  if (ship_.phase != Phase::flying || held == ship_.cargo.end()) return;
  const Lot thrown = {lot.good, std::min(lot.amount, held->amount)};
  Random random = turn_.random(hash_of(lot.good, held->amount));
  RigidBody after_this_tick = body_;
  fly(after_this_tick, sky_);
  if (turn_.spawn(Crate::from(after_this_tick, thrown, random), 0) != Id::none) held->amount -= thrown.amount;
  ship_.cargo.erase_if([](const Lot& left) { return left.amount == 0; });
}

void ShipTurn::take_hold_of(const Head& other, const Passage& passage) {
  const RigidBody& body = body_of(other);
  const int64_t touching = int64_t{body.radius} + body_.radius;
  close_on(body.at, body.velocity, touching + grapple_range / 2);
  if (!within(body.at, body_.at, touching + grapple_range) ||
      !within(body.velocity, body_.velocity, metres_a_second(settings_.rules.dock_speed)))
    return;
  turn_.transfer({passage});
  finish();
}

void ShipTurn::salvage() {
  const Entity<Crate>* crate = turn_.find<Crate>(ship_.orders.subject);
  if (crate != nullptr) return take_hold_of(*crate, Passage::into(crate->id, Id::none, turn_.self().id));
  if (go_to(ship_.orders.goal, space_reach / 2)) finish();
}

void ShipTurn::join_carrier() {
  const Entity<Ship>* carrier = turn_.find<Ship>(ship_.orders.subject);
  if (carrier == nullptr || carrier->state.phase != Phase::flying) return escort();
  take_hold_of(*carrier, Passage::into(turn_.self().id, Id::none, carrier->id));
}

}  // namespace drift
