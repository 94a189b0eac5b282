#include "drift/rules/crate.h"

#include "drift/rules/company.h"

namespace drift {
namespace {

constexpr int32_t crate_radius = metres(4);
constexpr uint32_t longest_afloat = seconds(30 * 60);

}  // namespace

void Crate::arrived(Arrival& arrival) {
  arrival.match_by_name(lot.good, arrival.origin_settings<Settings>().goods, arrival.settings<Settings>().goods);
  if (arrival.is_root() && arrival.holder() != Id::none) arrival.send_far(arrival.holder(), Weighed{lot.amount});
}

void Crate::describe(Describe<Crate>& crate) {
  crate.name("crate");
  crate.field("body", &Crate::body);
  crate.field("lot", &Crate::lot);
  crate.field("ticks_afloat", &Crate::ticks_afloat);
}

Crate Crate::from(const RigidBody& ship, const Lot& lot, Random& random) {
  const Long3 at =
      ship.at + (ship.velocity >> velocity_shift) + scaled(any_direction(random), ship.radius + metres(20));
  return {.body = {.at = at,
                   .velocity = ship.velocity,
                   .spin = scaled(any_direction(random), degrees_a_second(20)),
                   .radius = crate_radius,
                   .frame = ship.frame,
                   .solid = false},
          .lot = lot};
}

void report_weight(Turn& turn, const Moved& moved, int32_t tonnes) {
  if (moved.from != Id::none) turn.send_far(moved.from, Weighed{-tonnes});
  if (moved.to != Id::none) turn.send_far(moved.to, Weighed{tonnes});
}

void Crate::removed(Turn& turn) const { report_weight(turn, {.from = turn.holder()}, lot.amount); }

void Crate::step(Turn& turn) {
  bool held = turn.holder() != Id::none;
  const Unpack* unpack = nullptr;
  for (const Mail& mail : turn.inbox()) {
    if (unpack == nullptr) unpack = mail.as<Unpack>();
    const auto* moved = mail.as<Moved>();
    if (moved == nullptr) continue;
    report_weight(turn, *moved, lot.amount);
    held = moved->to != Id::none;
    ticks_afloat = 0;
  }
  if (held && unpack != nullptr) {
    turn.send_far(service_id<Company>(turn.self().owner), Stored{lot, unpack->site});
    removed(turn);
    return turn.die();
  }
  if (held) return turn.sleep();
  // At a site it slows to a stop, so that it can be caught.
  const bool at_site = turn.settings<Settings>().site_in(body.frame) != no_site;
  fly(body, turn.sky(),
      at_site ? at_most(turn.sky().frame(body.frame).velocity - body.velocity, metres_a_second_squared(20)) : Long3{});
  if (++ticks_afloat == longest_afloat) turn.die();
}

}  // namespace drift
