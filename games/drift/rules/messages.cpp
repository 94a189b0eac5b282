#include "drift/rules/messages.h"

namespace drift {

void Steer::describe(Describe<Steer>& steer) {
  steer.name("steer");
  steer.frequent();
  Controls::describe(steer);
}

void Spot::describe(Describe<Spot>& spot) {
  spot.field("frame", &Spot::frame).range(0, no_frame);
  spot.field("offset", &Spot::offset);
}

void Orders::validate(Validator& check) const {
  const auto& settings = check.settings<Settings>();
  const bool needs_site = duty == Duty::mine || (duty == Duty::dock && subject == Id::none);
  if (needs_site || site != no_site) check.index("site", site, settings.sites.size());
  if (goal.frame != no_frame) check.index("goal.frame", goal.frame, settings.celestials.size());
  for (const int64_t axis : {goal.offset.x, goal.offset.y, goal.offset.z})
    check.range("goal.offset", axis, -2 * space_edge, 2 * space_edge);
}

void Orders::describe(Describe<Orders>& orders) {
  orders.name("orders");
  orders.standing();
  orders.field("duty", &Orders::duty).choices(duty_names);
  orders.field("site", &Orders::site).range(0, no_site);
  orders.field("subject", &Orders::subject);
  orders.field("goal", &Orders::goal);
}

void Aim::describe(Describe<Aim>& aim) {
  aim.name("aim");
  aim.field("target", &Aim::target);
}

void Hit::validate(Validator& check) const {
  check.range("damage", damage, 0, most_damage);
  check.player("owner", owner);
}

void Hit::describe(Describe<Hit>& hit) {
  hit.name("hit");
  hit.field("damage", &Hit::damage);
  hit.field("ship", &Hit::ship);
  hit.field("owner", &Hit::owner).range(0, last_player);
}

void Sighted::describe(Describe<Sighted>& sighted) {
  sighted.name("sighted");
  sighted.field("spot", &Sighted::spot);
}

void Delivered::validate(Validator& check) const {
  Lot::validate(check);
  if (site != no_site) check.index("site", site, check.settings<Settings>().sites.size());
}

void Delivered::describe(Describe<Delivered>& delivered) {
  delivered.name("delivered");
  Lot::describe(delivered);
  delivered.field("site", &Delivered::site).range(0, no_site);
}

void Offload::describe(Describe<Offload>& offload) {
  offload.name("offload");
  Lot::describe(offload);
}

void Weighed::describe(Describe<Weighed>& weighed) {
  weighed.name("weighed");
  weighed.field("tonnes", &Weighed::tonnes);
}

void Unpack::validate(Validator& check) const { check.index("site", site, check.settings<Settings>().sites.size()); }

void Unpack::describe(Describe<Unpack>& unpack) {
  unpack.name("unpack");
  unpack.field("site", &Unpack::site).range(0, most_sites - 1);
}

void Berthed::describe(Describe<Berthed>& berthed) {
  berthed.name("berthed");
  berthed.field("carrier", &Berthed::carrier);
}

void Dig::describe(Describe<Dig>& dig) {
  dig.name("dig");
  dig.field("amount", &Dig::amount).range(0, most_tonnes);
}

void Sell::validate(Validator& check) const {
  Lot::validate(check);
  check.index("site", site, check.settings<Settings>().sites.size());
  check.player("seller", seller);
}

void Sell::describe(Describe<Sell>& sell) {
  sell.name("sell");
  Lot::describe(sell);
  sell.field("site", &Sell::site).range(0, most_sites - 1);
  sell.field("seller", &Sell::seller).range(0, last_player);
}

void Buy::validate(Validator& check) const {
  Lot::validate(check);
  check.index("site", site, check.settings<Settings>().sites.size());
  check.range("budget", budget, 0, richest);
}

void Buy::describe(Describe<Buy>& buy) {
  buy.name("buy");
  Lot::describe(buy);
  buy.field("ship", &Buy::ship);
  buy.field("site", &Buy::site).range(0, most_sites - 1);
  buy.field("budget", &Buy::budget);
}

void Incorporate::describe(Describe<Incorporate>& incorporate) {
  incorporate.name("incorporate");
  incorporate.field("ships", &Incorporate::ships).at_most(most_ships);
}

void Paid::validate(Validator& check) const { check.range("credits", credits, 0, richest); }

void Paid::describe(Describe<Paid>& paid) {
  paid.name("paid");
  paid.field("credits", &Paid::credits);
}

void Stored::validate(Validator& check) const {
  Lot::validate(check);
  check.index("site", site, check.settings<Settings>().sites.size());
}

void Stored::describe(Describe<Stored>& stored) {
  stored.name("stored");
  Lot::describe(stored);
  stored.field("site", &Stored::site).range(0, most_sites - 1);
}

void Wrecked::validate(Validator& check) const {
  check.needs_sender("a ship");
  check.index("hull", hull, check.settings<Settings>().hulls.size());
  orders.validate(check);
}

void Wrecked::describe(Describe<Wrecked>& wrecked) {
  wrecked.name("wrecked");
  wrecked.field("hull", &Wrecked::hull).range(0, most_hulls - 1);
  wrecked.field("orders", &Wrecked::orders);
}

void Replace::validate(Validator& check) const {
  check.needs_sender("a company's timer");
  check.index("hull", hull, check.settings<Settings>().hulls.size());
  orders.validate(check);
}

void Replace::describe(Describe<Replace>& replace) {
  replace.name("replace");
  replace.field("hull", &Replace::hull).range(0, most_hulls - 1);
  replace.field("orders", &Replace::orders);
}

void Build::validate(Validator& check) const {
  check.index("hull", hull, check.settings<Settings>().hulls.size());
  check.index("site", site, check.settings<Settings>().sites.size());
}

void Build::describe(Describe<Build>& build) {
  build.name("build");
  build.field("hull", &Build::hull).range(0, most_hulls - 1);
  build.field("site", &Build::site).range(0, most_sites - 1);
}

void Bounty::validate(Validator& check) const {
  check.index("hull", hull, check.settings<Settings>().hulls.size());
  check.range("credits", credits, 0, INT32_MAX);
}

void Bounty::describe(Describe<Bounty>& bounty) {
  bounty.name("bounty");
  bounty.field("hull", &Bounty::hull).range(0, most_hulls - 1);
  bounty.field("credits", &Bounty::credits);
}

void Lost::describe(Describe<Lost>& lost) {
  lost.name("lost");
  lost.field("hull", &Lost::hull).range(0, most_hulls - 1);
}

void Denied::describe(Describe<Denied>& denied) {
  denied.name("denied");
  denied.field("reason", &Denied::reason);
}

}  // namespace drift
